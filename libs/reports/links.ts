import { chunk, differenceBy, partition } from 'es-toolkit';
import { getPrismicId } from '../addressables/keys.ts';
import { listWorkIds, type PageLink } from '../addressables/page-links.ts';
import type { Summary } from '../addressables/record.ts';
import { createBatchedTable } from '../store/batched-table.ts';
import { getLiveIndex, type Store, type SummaryFilter } from '../store/store.ts';
import { readCachedChains } from '../works/redirect-chain.ts';
import { toLinkProblems, type LinkProblem } from './link-problems.ts';
import type { WorkLinkRules } from '../works/work-link.ts';

export interface ReportedLink extends LinkProblem {
  pageId: string;
  pageType: string;
  pageTitle: string;
  /** The page in Prismic's editor. */
  editUrl: string;
}

/** Each list is by page title, and then in page order. */
export interface LinkReport {
  /** Those that an editor should change. */
  links: ReportedLink[];
  unchecked: ReportedLink[];
}

const BATCH_SIZE = 1000;

const dictionary = new Intl.Collator('en-GB', { numeric: true, ignorePunctuation: true });

export async function readLinkReport(store: Store, rules: WorkLinkRules): Promise<LinkReport> {
  const [{ name, repository }, failing] = await Promise.all([
    getLiveIndex(store),
    readFailingWorks(store),
  ]);
  const answers = createBatchedTable(store.works, { maxSize: BATCH_SIZE, windowMs: 0 });
  const filters: SummaryFilter[] = [
    { withOddLinks: true },
    ...chunk([...failing], BATCH_SIZE).map((citing) => ({ citing })),
  ];

  const byKey = new Map<string, ReportedLink[]>();
  for (const filter of filters) {
    for await (const batch of store.index(name).summaries(filter)) {
      const pages = batch.map((page) => ({ ...page, links: linksInDoubt(page, failing) }));
      const chains = await readCachedChains(
        answers,
        listWorkIds(pages.flatMap(({ links }) => links)),
      );
      for (const { key, display, links } of pages) {
        const pageId = getPrismicId(key);
        const page = { pageId, pageType: display?.type ?? '', pageTitle: display?.title ?? '' };
        const editUrl = `https://${repository}.prismic.io/builder/pages/${pageId}`;
        const problems = toLinkProblems(links, chains, failing, rules);
        byKey.set(
          key,
          problems.map((problem) => ({ ...page, ...problem, editUrl })),
        );
      }
    }
  }

  const rows = withoutRepeats(byKey).sort(
    (a, b) =>
      dictionary.compare(a.pageTitle, b.pageTitle) ||
      Number(a.pageId > b.pageId) - Number(a.pageId < b.pageId),
  );
  const [unchecked, links] = partition(rows, ({ problem }) => problem === 'unchecked');
  return { links, unchecked };
}

/** The Works whose latest check failed. */
export async function readFailingWorks(store: Store): Promise<Set<string>> {
  const failed = await store.failures.list();
  return new Set(failed.filter(({ name }) => name === 'update-work').map(({ id }) => id));
}

/** A link that leads straight to a preview needs no answer read, unless its Work is failing. */
function linksInDoubt({ display, source }: Summary, failing: Set<string>): PageLink[] {
  const previewed = new Set(display?.linkedWorks?.map(({ id }) => id));
  return (source?.links ?? []).filter(({ id = '' }) => !previewed.has(id) || failing.has(id));
}

/** A tour's two records are one document, and a link that they share is fixed once. */
function withoutRepeats(byKey: Map<string, ReportedLink[]>): ReportedLink[] {
  return [...byKey].flatMap(([key, rows]) => {
    const first = key === getPrismicId(key) ? undefined : byKey.get(getPrismicId(key));
    return first ? differenceBy(rows, first, ({ where, url }) => `${where} ${url}`) : rows;
  });
}
