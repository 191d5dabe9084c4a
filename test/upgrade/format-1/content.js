// What version 0.1.0 indexed to make the files beside this one. They are its own output: its SQLite
// file, a dump of its Elasticsearch indexes, and its API responses. None of them can change.
import {
  contributors,
  documentLink,
  promo,
  richText,
  rows,
  slice,
} from '#apps/sandbox/sample/fields';
import {
  createEvent,
  createExhibition,
  createHours,
  createEventTime,
  createTitledDocument,
  createVenue,
} from '../../collections/programme.js';
import { createArticle, createPerson, createWork, workId } from '../../support/content.js';

const stop = { transcript: richText('Spoken words.'), subtitles: richText('Signed words.') };

export const CONTENT = {
  documents: [
    createArticle('salt', {
      ...{ title: 'Salt and fever', uid: 'salt-and-fever', published: '2024-05-01' },
      ...{ text: 'A mineral cure.', links: [workId(1), workId(3), workId(4)] },
      data: {
        contributors: contributors('desk'),
        series: rows('series', 'pantry'),
        promo: promo('On brine.'),
      },
    }),
    createArticle('long', {
      title: 'A catalogue of fevers',
      published: '2024-04-01',
      links: [workId(1), workId(2)],
    }),
    createArticle('hidden', { title: 'A hidden fever', tags: ['delist'], links: [workId(2)] }),
    createEvent(
      'talk',
      { times: [createEventTime('2024-06-01T18:00Z', '2024-06-01T19:00Z')] },
      { links: [workId(2)] },
    ),
    createExhibition('show', '2024-01-01T10:00Z', null),
    createTitledDocument('exhibition-highlight-tours', 'tour', 'Tour', {
      related_exhibition: documentLink('show'),
      slices: [slice('guide_stop', stop)],
    }),
    createTitledDocument('series', 'pantry', 'The pantry'),
    createPerson('desk', 'Editorial desk'),
    createVenue('library', 'Library', { monday: createHours('10:00', '18:00') }),
  ],
  works: [
    ...[createWork(workId(1)), createWork(workId(2))],
    ...[
      { id: workId(3), redirectTo: workId(2) },
      { id: workId(4), deleted: true },
    ],
  ],
};
