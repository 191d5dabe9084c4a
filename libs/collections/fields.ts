import { uniq, uniqBy } from 'es-toolkit';
import { toBucket, type ListValues, type Span } from '../search/list-query.ts';

/** Elasticsearch refuses a whole record for one term over 32,766 bytes. */
const MAX_TERM_CHARACTERS = 1000;

/** A facet shows it as a bucket's `data`. */
interface Labelled {
  label: string;
}

/** What filters, facets and sorts can read of an entry. */
export type Field<Entry> =
  | { kind: 'terms'; of(entry: Entry): string[] }
  | { kind: 'labelled'; of(entry: Entry): { id: string; data: Labelled }[] }
  | { kind: 'spans'; of(entry: Entry): Span[] };

/** Values that a filter matches by id, and that a facet counts. */
export function createLabelField<Entry>(
  of: (entry: Entry) => (Labelled & { id: string })[],
): Field<Entry> {
  return { kind: 'labelled', of: (entry) => of(entry).map((data) => ({ id: data.id, data })) };
}

export function toListValues<Entry>(
  fields: Record<string, Field<Entry>>,
  entry: Entry,
): ListValues {
  const values: ListValues = { isListed: true, terms: {}, buckets: {}, spans: {} };
  function set<Value>(group: Record<string, Value[]>, name: string, list: Value[]): void {
    if (list.length > 0) group[name] = list;
  }
  for (const [name, field] of Object.entries(fields)) {
    if (field.kind === 'spans') set(values.spans, name, field.of(entry));
    else if (field.kind === 'terms') set(values.terms, name, uniq(field.of(entry).map(cut)));
    else {
      const found = uniqBy(field.of(entry), ({ id }) => id);
      const ids = found.map(({ id }) => id);
      const buckets = found.map(({ id, data }) =>
        toBucket(id, { ...data, label: cut(data.label) }),
      );
      set(values.terms, name, ids);
      set(values.buckets, name, buckets);
    }
  }
  return values;
}

const cut = (text: string) => text.slice(0, MAX_TERM_CHARACTERS);
