import { PRISMIC_ID, type Filter } from '../../../config/index.ts';

const format = (id: string, label: string) => ({ type: 'EventFormat', id, label }) as const;

// Neither is a document in Prismic. The website knows them by these ids.
export const EVENT_FORMAT = format('dfc2b7f9-c362-47da-9644-b0f98212ccaa', 'Event');
export const EXHIBITION_FORMAT = format('050ff9da-f8b6-4b15-9054-cbfca48766bc', 'Exhibition');

/** Names for the formats in Wellcome Collection's repository. */
export const FORMAT_ALIASES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    'chill-out': 'Xa7NJhAAAGpKv4uR',
    discussion: 'Wd-QYCcAACcAoiJS',
    exhibitions: EXHIBITION_FORMAT.id,
    festival: 'W5fV5iYAACQAMxHb',
    'gallery-tour': 'WmYRpCQAACUAn-Ap',
    game: 'XiCdcxQAACIA36RO',
    installation: 'XiCd_BQAACQA36bS',
    late: 'Ww_LyiEAAFOTlJ4-',
    performance: 'Wn3Q3SoAACsAIeFI',
    'relaxed-opening': 'ZCv01hQAAOAiVLeR',
    screening: 'W5fV0iYAACYAMxF9',
    seminar: 'WlYVBiQAACcAWcu9',
    'send-workshop': 'W5ZIZyYAACMALDSB',
    session: 'YzGUuBEAANURf3dM',
    shopping: 'W-BjXhEAAASpa8Kb',
    'study-day': 'WcKmeisAALN8A8MB',
    symposium: 'Wn3NiioAACsAIdNK',
    'walking-tour': 'WcKmcSsAACx_A8La',
    workshop: 'WcKmiysAACx_A8NR',
  }),
);

export const FORMAT_OR_ALIAS: Filter['accepts'] = {
  expected: `Prismic ids, or any of: ${[...FORMAT_ALIASES.keys()].join(', ')}`,
  read: (text) =>
    FORMAT_ALIASES.get(text.toLowerCase()) ?? (PRISMIC_ID.test(text) ? text : undefined),
};
