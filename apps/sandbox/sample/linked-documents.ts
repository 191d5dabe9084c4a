import { mapValues } from 'es-toolkit';
import type { PrismicDocument } from '../../../libs/prismic/document.ts';
import { contributors, documentLink, heading, prismicDocument } from './fields.ts';

type Entry = [id: string, type: string, label: string];

// Bylines are teams, so that the sample credits nobody with words they did not write.
const BYLINES = {
  collections: ['Ya1cTxAAACIAk3Lm', 'people', 'Collections team'],
  conservation: ['Ya1cVhAAACEAp7Qd', 'people', 'Conservation studio'],
  rareBooks: ['Ya1cXBAAACMAr2Bk', 'people', 'Rare books desk'],
  editorial: ['Ya1cYxAAACAAe9Dt', 'people', 'Editorial team'],
  illustration: ['Ya1caRAAACQAi4Ls', 'people', 'Illustration workshop'],
  learning: ['Ya1ccBAAACIAg6Nn', 'organisations', 'Learning department'],
  gardeners: ['Ya1cdxAAACEAv8Gr', 'organisations', 'Garden volunteers'],
} satisfies Record<string, Entry>;

const FORMATS = {
  essay: ['Yb2fAhEAACIAe1Sy', 'article-formats', 'Essay'],
  inPictures: ['Yb2fCREAACEAp5Ct', 'article-formats', 'In pictures'],
  comic: ['Yb2fEBEAACMAc3Mc', 'article-formats', 'Comic'],
  // These three have the ids that the `format` filter has aliases for.
  workshop: ['WcKmiysAACx_A8NR', 'event-formats', 'Workshop'],
  discussion: ['Wd-QYCcAACcAoiJS', 'event-formats', 'Discussion'],
  festival: ['W5fV5iYAACQAMxHb', 'event-formats', 'Festival'],
  walk: ['Yb2fHhEAACQAw2Lk', 'event-formats', 'Guided walk'],
  permanent: ['Yb2fJREAACIAp9Rm', 'exhibition-formats', 'Permanent exhibition'],
  howTo: ['Yb2fLBEAACEAh4Wt', 'guide-formats', 'How-to'],
  research: ['Yb2fMxEAACMAr6Sh', 'project-formats', 'Research'],
} satisfies Record<string, Entry>;

const EVENT_DETAILS = {
  theatre: ['Yc3pAhEAACIAp1Th', 'places', 'Lecture theatre'],
  classroom: ['Yc3pCREAACEAp2Cl', 'places', 'Classroom'],
  gallery: ['Yc3pEBEAACMAp3Ga', 'places', 'Upper gallery'],
  families: ['Yc3pFxEAACAAa1Fm', 'audiences', 'Families'],
  young: ['Yc3pHhEAACQAa2Yg', 'audiences', 'Ages 14 to 19'],
  signed: ['Yc3pJREAACIAi1Bs', 'interpretation-types', 'British Sign Language'],
  captioned: ['Yc3pLBEAACEAi2Cp', 'interpretation-types', 'Live captions'],
  described: ['Yc3pMxEAACMAi3Ad', 'interpretation-types', 'Audio described'],
} satisfies Record<string, Entry>;

const SERIES = {
  firstSight: ['Yd4sAhEAACIAs1Fs', 'series', 'Seen and shown'],
  evidence: ['Yd4sBxEAACMAs3Ev', 'series', 'Making the case'],
  handsOn: ['Yd4sDhEAACQAs4Ho', 'event-series', 'Hands on'],
  lateQuestions: ['Yd4sCREAACEAs2Lq', 'event-series', 'Late questions'],
} satisfies Record<string, Entry>;

export const EVENT_DETAIL_IDS = mapValues(EVENT_DETAILS, ([id]) => id);
export const SERIES_IDS = mapValues(SERIES, ([id]) => id);
export const BYLINE_IDS = mapValues(BYLINES, ([id]) => id);
export const FORMAT_LINKS = mapValues(FORMATS, ([id]) => documentLink(id));

export function linkedDocuments(): PrismicDocument[] {
  return Object.values<Entry>({ ...BYLINES, ...FORMATS, ...EVENT_DETAILS, ...SERIES }).map(
    ([id, type, label]) =>
      prismicDocument({ id, type, published: '2021-12-06T10:00:00Z', data: toData(type, label) }),
  );
}

function toData(type: string, label: string) {
  // A person's name is plain text, but an organisation's is rich text.
  if (type === 'people') return { name: label, description: [] };
  if (type.endsWith('series'))
    return { title: heading(label), contributors: contributors(BYLINE_IDS.learning) };
  return { [type === 'organisations' ? 'name' : 'title']: heading(label), description: [] };
}
