import type { PageRecord } from '../addressables/record.ts';

/**
 * A record of any format in today's, for a page that a rebuild could not read again. Format 1 kept
 * too little for the other collections' displays, so the page joins those once it can be read.
 */
export function upgradeRecord(record: PageRecord): PageRecord {
  if (record.displays) return record;
  const { times, ...display } = record.display;
  return {
    ...record,
    display: times?.start && times.end ? record.display : display,
    displays: {},
    query: { ...record.query, lists: {} },
  };
}
