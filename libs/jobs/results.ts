import { mergeWith } from 'es-toolkit';
import { SourceOutageError } from '../clients/source-client.ts';
import { OperationalError, PermanentError, toError } from '../errors.ts';
import { DeletionThresholdError } from '../indexing/deletion-threshold.ts';
import { QueueError } from '../queue/queue.ts';
import type { FailureCause, Loss, Subject } from '../store/store.ts';

/**
 * In order of precedence, for an item with several results. `pending` awaits the deletion threshold,
 * `unknown` is not in Prismic, `unindexed` has a type with no page, and `uncited` has no link to it.
 */
const OUTCOMES = [
  'failed',
  'created',
  'updated',
  'deleted',
  'unindexed',
  'unchanged',
  'unknown',
  'uncited',
  'pending',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What a job did for one document, Work or run. */
export interface ItemResult {
  name: Subject;
  id: string;
  outcome: Outcome;
  /** For `failed`. */
  cause?: FailureCause;
  /** For `pending`. */
  losses?: Loss[];
  /** For `unindexed`. */
  prismicType?: string;
  /** The `hashRecordVersion` of each record that matches Prismic. */
  verifiedHashes?: string[];
}

export interface RunSummary {
  /** These three count documents. */
  written: number;
  unchanged: number;
  deleted: number;
  failed: number;
  failures: { name: Subject; id: string; reason: string }[];
  unknown: string[];
  uncited: string[];
  unindexed: { id: string; prismicType?: string }[];
  worksRead: number;
  /** Only from `verify`. */
  differences?: { missing: string[]; stale: string[]; leftOver: string[] };
}

export function getItemKey({ name, id }: { name: Subject; id: string }): string {
  return `${name}:${id}`;
}

export function toFailureCause(thrown: unknown): FailureCause {
  const error = toError(thrown);
  const { code, remediation } =
    error instanceof OperationalError ? error : { code: 'INTERNAL_ERROR', remediation: undefined };
  return {
    code,
    reason: error.message,
    remediation,
    isPermanent: error instanceof PermanentError,
    source: error instanceof SourceOutageError ? error.source : undefined,
  };
}

export function formatCause({ reason, remediation }: Omit<FailureCause, 'isPermanent'>): string {
  return remediation ? `${reason} ${remediation}` : reason;
}

export function toFailedResult(name: Subject, id: string, error: unknown): ItemResult {
  return { name, id, outcome: 'failed', cause: toFailureCause(error) };
}

/** Keeps one result for each item. */
export function mergeResults(results: ItemResult[]): ItemResult[] {
  const merged = new Map<string, ItemResult>();
  for (const result of results) {
    const other = merged.get(getItemKey(result));
    if (!other || OUTCOMES.indexOf(result.outcome) < OUTCOMES.indexOf(other.outcome))
      merged.set(getItemKey(result), result);
  }
  return [...merged.values()];
}

export function filterIds(results: ItemResult[], name: Subject, ...outcomes: Outcome[]): string[] {
  return results
    .filter((result) => result.name === name && outcomes.includes(result.outcome))
    .map(({ id }) => id);
}

/** An invalid document fails alone. Any other failure means that the run left work undone. */
export function isIncomplete({ name, cause }: ItemResult): boolean {
  if (!cause) return false;
  return name === 'scan' || !cause.isPermanent || cause.code === DeletionThresholdError.defaultCode;
}

export function summarizeResults(allResults: ItemResult[], withDifferences = false): RunSummary {
  const results = mergeResults(allResults).sort((a, b) => (a.id < b.id ? -1 : 1));
  const getDocumentIds = (...outcomes: Outcome[]) => filterIds(results, 'enrich', ...outcomes);
  const failures = results.flatMap(({ name, id, cause }) =>
    cause ? { name, id, reason: formatCause(cause) } : [],
  );
  return {
    written: getDocumentIds('created', 'updated').length,
    unchanged: getDocumentIds('unchanged').length,
    deleted: getDocumentIds('deleted').length,
    failed: failures.length,
    failures,
    unknown: getDocumentIds('unknown'),
    uncited: filterIds(results, 'update-work', 'uncited'),
    unindexed: results.flatMap(({ id, outcome, prismicType }) =>
      outcome === 'unindexed' ? { id, prismicType } : [],
    ),
    worksRead: filterIds(results, 'update-work', 'created', 'updated', 'unchanged').length,
    differences: withDifferences
      ? {
          missing: getDocumentIds('created'),
          stale: getDocumentIds('updated'),
          leftOver: getDocumentIds('deleted'),
        }
      : undefined,
  };
}

/** Combines the summaries of two runs that one command started. */
export function addSummaries(first: RunSummary, second: RunSummary): RunSummary {
  return mergeWith(structuredClone(first), second, (a: unknown, b: unknown) => {
    if (Array.isArray(a)) return a.concat(b) as unknown[];
    return typeof a === 'number' ? a + Number(b) : undefined;
  });
}

/** The worker is stopping, or the queue failed. The job is not at fault, and is delivered again. */
export function isInterruption(error: unknown): boolean {
  return error instanceof QueueError || toError(error).name === 'AbortError';
}
