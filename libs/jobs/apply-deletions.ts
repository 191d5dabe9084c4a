import PQueue from 'p-queue';
import {
  approveLosses,
  consumeOverride,
  DeletionThresholdError,
  LOSS_KINDS,
  resetLedger,
} from '../indexing/deletion-threshold.ts';
import type { Failure, LossKind } from '../store/store.ts';
import type { JobPayloads } from './definitions.ts';
import type { JobContext, JobDependencies, JobHandler, RunContext } from './handler.ts';
import { reconcileDocument } from './reconcile-document.ts';
import { getItemKey, toFailedResult, type ItemResult } from './results.ts';
import { reconcileWork } from './update-work.ts';

const CONCURRENCY = 500;

/**
 * The only code that applies a loss that no event named. It runs with global concurrency 1, and
 * checks all pending losses together, so concurrent jobs cannot bypass the threshold.
 */
export const applyDeletions: JobHandler<'apply-deletions'> = async (
  dependencies,
  { overrideToken, overrideKinds = [] },
  context,
) => {
  const { store, indexes, workCache, failures } = dependencies;
  const hasOverride = overrideToken !== undefined && (await consumeOverride(store, overrideToken));
  const candidates = (await store.failures.list()).filter(({ losses }) => losses);
  const live = await indexes.openLive();

  const rejections = new Map<LossKind, Error>();
  for (const kind of LOSS_KINDS) {
    const losses = candidates.flatMap(listUnnamedLosses).filter((loss) => loss.kind === kind);
    if (losses.length === 0) continue;
    try {
      if (hasOverride && overrideKinds.includes(kind)) await resetLedger(store, kind);
      else await approveLosses({ store, live, workCache }, kind, losses);
    } catch (error) {
      if (!(error instanceof DeletionThresholdError)) throw error;
      rejections.set(kind, error);
    }
  }

  async function resolveCandidate(candidate: Failure): Promise<ItemResult[]> {
    const { name, id, losses } = candidate;
    const rejectedKinds = LOSS_KINDS.filter(
      (kind) =>
        rejections.has(kind) && listUnnamedLosses(candidate).some((loss) => loss.kind === kind),
    );
    const results = rejectedKinds[0]
      ? [{ ...toFailedResult(name, id, rejections.get(rejectedKinds[0])), losses }]
      : await applyLosses(dependencies, candidate, context).catch((error) => [
          toFailedResult(name, id, error),
        ]);
    await failures.recordResult(
      results.at(-1) as ItemResult,
      rejectedKinds[0] && { rejectedKinds },
    );
    return results;
  }
  const tasks = candidates.map((candidate) => () => resolveCandidate(candidate));
  return (await new PQueue({ concurrency: CONCURRENCY }).addAll(tasks)).flat();
};

function listUnnamedLosses({ id, isNamed, losses = [] }: Failure) {
  return losses.filter((loss) => !(isNamed && loss.id === id));
}

/** Reads the source again, and applies only the losses that are still there. */
async function applyLosses(
  dependencies: JobDependencies,
  { name, id, losses = [] }: Failure,
  context: JobContext,
): Promise<ItemResult[]> {
  if (name === 'update-work')
    return [await reconcileWork(dependencies, id, { isLossApproved: true }, context)];
  const options = { checkedSince: 0, getApprovedLosses: () => losses };
  return (await reconcileDocument(dependencies, id, options, context)).results;
}

/**
 * A run's last step with children: checks the losses that they found, and returns all results.
 * An override is consumed even if there are none.
 */
export async function runDeletions(
  run: RunContext,
  payload: JobPayloads['apply-deletions'] = {},
): Promise<ItemResult[]> {
  const pendingKeys = new Set(
    run
      .getResults()
      .filter(({ outcome }) => outcome === 'pending')
      .map(getItemKey),
  );
  await run.runChildren('deletions', () =>
    pendingKeys.size > 0 || payload.overrideToken ? [{ name: 'apply-deletions', payload }] : [],
  );
  // apply-deletions also reports on the losses that other runs found.
  return run.getResults().filter((result) => !result.losses || pendingKeys.has(getItemKey(result)));
}
