import { uniq } from 'es-toolkit';
import type { Use } from '../addressables/record.ts';
import {
  toFields,
  toItems,
  PRISMIC_ID,
  parseTime,
  type Fields,
  type PrismicDocument,
} from '../prismic/document.ts';

/** Documents fetched whole, by id. An unpublished one is there as undefined. */
export type WholeDocuments = ReadonlyMap<string, PrismicDocument | undefined>;

export interface Linked {
  id: string;
  type: string;
  data: Fields;
}

/** The document that a link points to, unless the link is empty or broken. */
export type Follow = (link: unknown) => Linked | undefined;

/** Whatever is read through `follow` joins `uses`, published or not, and so is kept fresh. */
export function createFollower(whole: WholeDocuments): { follow: Follow; uses: () => Use[] } {
  const uses = new Map<string, Use>();
  return {
    follow(link) {
      const id = linkedIdOf(link);
      if (!id) return undefined;
      const target = isBroken(link) ? undefined : whole.has(id) ? whole.get(id) : link;
      const { type, data, last_publication_date } = toFields(target);
      const publishedAt = parseTime(last_publication_date);
      uses.set(id, publishedAt === undefined ? { id } : { id, publishedAt });
      return target ? { id, type: String(type), data: toFields(data) } : undefined;
    },
    uses: () => [...uses.values()],
  };
}

/** The documents that one field links to, down the rows of a group. */
export function followEach(group: unknown, field: string, follow: Follow): Linked[] {
  return toItems(group).flatMap((row) => follow(row[field]) ?? []);
}

/**
 * The linked documents on these paths that are not in `whole` yet. A path names fields, through
 * groups and links alike: `schedule.event.series.series`. Paths end, so cycles do too.
 */
export function idsMissingOn(paths: string[], data: unknown, whole: WholeDocuments): string[] {
  function walk(value: unknown, [step, ...rest]: string[]): string[] {
    const id = isBroken(value) ? undefined : linkedIdOf(value);
    if (id && !whole.has(id)) return [id];
    if (!step) return [];
    const fields = id ? whole.get(id)?.data : value;
    return toItems([fields].flat()).flatMap((row) => walk(row[step], rest));
  }
  return uniq(paths.flatMap((path) => walk([data], path.split('.'))));
}

const isBroken = (link: unknown) => Boolean(toFields(link).isBroken);

function linkedIdOf(link: unknown): string | undefined {
  const { id } = toFields(link);
  return typeof id === 'string' && PRISMIC_ID.test(id) ? id : undefined;
}
