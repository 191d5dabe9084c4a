import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import t from 'tap';
import {
  documentLink,
  heading,
  image,
  prismicDocument,
  promo,
  richText,
  slice,
  textSlice,
  workUrl,
} from '#apps/sandbox/sample/fields';
import { CONTENT_TYPES } from '#libs/presets/wellcome/content-types';
import { addPreviews } from '#libs/addressables/previews';
import { PermanentError } from '#libs/errors';
import { LIMITS } from '#libs/limits';
import { toLinkedWork } from '#libs/presets/wellcome/work';
import { parseWorkLink } from '#libs/works/work-link';
import { WORK_LINKS } from '#libs/presets/wellcome/work-links';
import { createArticle, buildTestRecords, workId } from '../support/content.js';

const PUBLISHED = '2024-10-23T14:49:47+0000';
const documentOf = (type, data, more) => prismicDocument({ id: 'doc', type, data, ...more });
const displayOf = (...args) => buildTestRecords(documentOf(...args))[0].display;
const linkWith = (data) => ({ ...documentLink('linked'), data });
const bare = (type) => ({
  type,
  id: 'doc',
  uid: null,
  lang: 'en-gb',
  title: '',
  publicationDate: PUBLISHED,
  linkedWorks: [],
});

t.test('an empty document has only the keys that are never absent', async (t) => {
  const expected = {
    articles: { ...bare('Article'), format: 'Article' },
    webcomics: { ...bare('Article'), format: 'Article' },
    books: bare('Book'),
    events: bare('Event'),
    exhibitions: { ...bare('Exhibition'), format: 'Exhibition', dates: { start: null, end: null } },
    pages: { ...bare('Page'), tags: [] },
    projects: bare('Project'),
    guides: bare('Guide'),
    seasons: bare('Season'),
    'visual-stories': bare('Visual story'),
  };
  const empty = {
    title: [],
    promo: promo(''),
    format: { link_type: 'Document' },
    times: [{}],
    body: [slice('standfirst', { text: [] })],
  };
  const nulls = {
    title: null,
    promo: null,
    format: null,
    times: null,
    contributors: [null, {}],
    body: [null],
  };
  for (const [type, display] of Object.entries(expected)) {
    for (const data of [{}, null, empty, nulls]) t.strictSame(displayOf(type, data), display, type);
  }
});

t.test('each type has its own fields', async (t) => {
  const picture = image({
    url: 'https://i.example/wide',
    squareUrl: 'https://i.example/square',
    alt: 'A heart',
  });
  t.strictSame(
    displayOf(
      'articles',
      {
        title: heading(' Hearts '),
        promo: promo('About hearts.', picture),
        publishDate: '2020-01-02T03:04:05+0000',
        format: linkWith({ title: heading('Essay') }),
      },
      { uid: 'hearts' },
    ),
    {
      ...bare('Article'),
      uid: 'hearts',
      title: 'Hearts',
      description: 'About hearts.',
      publicationDate: '2020-01-02T03:04:05+0000',
      image: { url: 'https://i.example/square', alt: 'A heart' },
      format: 'Essay',
    },
  );
  t.strictSame(
    displayOf('seasons', { promo: promo('', { url: 'https://i.example/wide', square: {} }) }).image,
    { url: 'https://i.example/wide' },
  );

  const names = ['Editors', 'Library team'].map((name) => ({ contributor: linkWith({ name }) }));
  const broken = { contributor: { ...linkWith({ name: 'Gone' }), isBroken: true } };
  t.strictSame(
    displayOf('books', {
      title: heading('Bones'),
      subtitle: richText('A history'),
      format: 'Hardback',
      contributors: [...names, broken],
    }),
    { ...bare('Book'), title: 'Bones: A history', contributors: 'Editors, Library team' },
  );

  const times = [
    { startDateTime: '2024-12-06T10:30:00+0000', endDateTime: '2024-12-06T15:00:00+0000' },
    { startDateTime: '2024-11-08T10:30:00+0000', endDateTime: null },
  ];
  t.strictSame(displayOf('events', { times }).times, {
    start: '2024-12-06T10:30:00.000Z',
    end: '2024-12-06T15:00:00.000Z',
  });
  t.notOk('times' in displayOf('events', { times: times.slice(-1) }), 'never a start alone');
  t.strictSame(displayOf('exhibitions', { start: PUBLISHED }).dates, {
    start: PUBLISHED,
    end: null,
  });
  t.strictSame(displayOf('pages', {}, { tags: ['visit-us'] }).tags, ['visit-us']);
  t.strictSame(buildTestRecords(documentOf('people', { name: 'Editors' })), []);
});

t.test('a tour is two records, named after its exhibition, each with its own text', async (t) => {
  const exhibition = prismicDocument({
    id: 'show',
    type: 'exhibitions',
    data: { title: heading('Sleep'), promo: promo('All about sleep.') },
  });
  const data = {
    title: heading('Working title'),
    related_exhibition: documentLink('show'),
    slices: [
      slice('guide_stop', { transcript: richText('spoken'), subtitles: richText('signed') }),
    ],
  };
  const [audio, bsl] = buildTestRecords(documentOf('exhibition-highlight-tours', data), [
    exhibition,
  ]);
  const tour = { ...bare('Exhibition highlight tour'), description: 'All about sleep.' };
  t.strictSame(audio.display, {
    ...tour,
    title: 'Sleep audio highlight tour',
    highlightTourType: 'audio',
  });
  t.strictSame(bsl.display, {
    ...tour,
    title: 'Sleep British Sign Language tour',
    highlightTourType: 'bsl',
  });
  t.strictSame(
    [audio.query.body, bsl.query.body],
    ['Working title spoken', 'Working title signed'],
  );
  t.strictSame(audio.source.uses, [{ id: 'show', publishedAt: Date.parse(PUBLISHED) }]);

  const [text] = buildTestRecords(
    documentOf('exhibition-texts', { ...data, intro_text: richText('Welcome.') }),
    [exhibition],
  );
  t.hasStrict(text.display, { title: 'Sleep exhibition text', description: 'Welcome.' });
  t.equal(displayOf('exhibition-texts', data).title, 'Working title exhibition text');
});

t.test('toLinkedWork removes formatting tags from a title and keeps other text', async (t) => {
  for (const [title, expected] of [
    ['On <i>Atropa</i> and CO<sub>2</sub>', 'On Atropa and CO2'],
    ['<B>A</B> <em>b</em> <u>c</u> 2<sup>nd</sup>', 'A b c 2nd'],
    ['<p>First.</p><p>Second.</p>', 'First. Second.'],
    [
      'Charles Bell <1771-1842>, a < b, <illegible>',
      'Charles Bell <1771-1842>, a < b, <illegible>',
    ],
  ])
    t.equal(toLinkedWork({ id: 'a2239muq', title }).title, expected);
});

t.test('a preview follows the RFC’s formulas', async (t) => {
  t.strictSame(
    toLinkedWork({
      id: 'a2239muq',
      title: 'A title',
      type: 'Series',
      thumbnail: { url: 'https://iiif.example/full/!200,200/0/default.jpg' },
      production: [{ dates: [] }, { dates: [{ label: '1900' }, { label: '1901' }] }],
      contributors: [
        { primary: false, agent: { label: 'Second' } },
        { primary: true, agent: { label: 'First' } },
      ],
      workType: { label: 'Books' },
      availabilities: [{ id: 'closed-stores' }, { id: 'online' }],
    }),
    {
      id: 'a2239muq',
      title: 'A title',
      type: 'Series',
      thumbnailUrl: 'https://iiif.example/full/!200,200/0/default.jpg',
      date: '1900',
      mainContributor: 'First',
      workType: 'Books',
      isOnline: true,
    },
  );
  t.strictSame(toLinkedWork({ id: 'a2239muq', type: 'Work', title: null }), {
    id: 'a2239muq',
    type: 'Work',
    isOnline: false,
  });
});

t.test('merged Works share one preview, and every id stays findable', async (t) => {
  const [old, middle, target, dead, unanswered] = [1, 2, 3, 4, 5].map(workId);
  const preview = (id) => ({ id, type: 'Work', isOnline: false });
  const found = { id: target, state: 'found', work: preview(target) };
  const merged = (id, into) => ({ id, state: 'merged', into });
  const chains = new Map([
    [old, [merged(old, middle), merged(middle, target), found]],
    [target, [found]],
    [dead, [{ id: dead, state: 'deleted' }]],
  ]);
  const [record] = buildTestRecords(
    createArticle('doc', { links: [old, dead, unanswered, target] }),
  );
  const { display, query } = addPreviews(record, chains, [preview(dead), preview(unanswered)]);
  t.strictSame(display.linkedWorks, [
    { ...preview(target), redirectedFrom: [old] },
    preview(unanswered),
  ]);
  t.strictSame(query.linkedWorks, [old, middle, target, dead, unanswered]);
});

t.test('a document past a limit is refused, and one at the limit is not', async (t) => {
  const linking = (count) => createArticle('doc', { links: [...Array(count).keys()].map(workId) });
  t.equal(
    buildTestRecords(linking(LIMITS.linksPerPage))[0].source.links.length,
    LIMITS.linksPerPage,
  );
  t.throws(() => buildTestRecords(linking(LIMITS.linksPerPage + 1)), /over 2000 links/);

  const nested = (depth) =>
    documentOf('pages', { body: JSON.parse('['.repeat(depth) + ']'.repeat(depth)) });
  t.equal(buildTestRecords(nested(LIMITS.documentDepth)).length, 1);
  t.throws(() => buildTestRecords(nested(100_000)), /nest over 40/);
  t.throws(
    () =>
      buildTestRecords(
        documentOf('pages', { body: [textSlice('a'.repeat(LIMITS.documentCharacters + 1))] }),
      ),
    /over 5000000 characters/,
  );
});

t.test('long runs of awkward characters finish', { timeout: 60_000 }, async (t) => {
  // Anything quadratic in a million characters would run for hours.
  for (const unit of [
    '.',
    "'",
    ' ',
    '|',
    '%20',
    '/works/',
    'https://',
    '’',
    'a',
    '\u0301',
    '2024-01-01',
  ]) {
    const text = `${unit.repeat(1_000_000 / unit.length)}x works`;
    const data = {
      title: text,
      tasl: `${workUrl('a')}${text}`,
      link: { link_type: 'Web', url: text },
    };
    t.equal(buildTestRecords(documentOf('pages', data)).length, 1, JSON.stringify(unit));
  }
});

const FIELD_NAMES = [
  'title',
  'promo',
  'primary',
  'items',
  'spans',
  'type',
  'data',
  'url',
  'link_type',
  'copyright',
  'tasl',
  'caption',
  'slice_type',
  'id',
  'text',
  'image',
  'square',
  'times',
  'startDateTime',
  'format',
  'contributors',
  'contributor',
  'name',
  'related_exhibition',
  'publishDate',
  'dimensions',
  '__proto__',
  'constructor',
];
const url = fc.oneof(
  fc.webUrl(),
  fc.string({ unit: 'binary' }),
  fc
    .array(
      fc.constantFrom(
        'https://',
        '//',
        'wellcomecollection.org',
        '/works/',
        'a2239muq',
        '?url=',
        '%',
        '@',
        '.',
        ' ',
        '\\',
        '|',
        'safelinks.protection.outlook.com',
      ),
    )
    .map((parts) => parts.join('')),
);
const { fields } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 6 },
    fc.jsonValue({ maxDepth: 1 }),
    url,
    fc.constantFrom('hyperlink', 'archiveCardList', 'Web', PUBLISHED),
    tie('fields'),
    fc.array(tie('value'), { maxLength: 3 }),
  ),
  fields: fc.dictionary(fc.constantFrom(...FIELD_NAMES), tie('value'), { maxKeys: 6 }),
}));

t.test('any URL is read without a crash', async (t) => {
  const isWellFormed = (text) =>
    /^[a-z0-9]{8}$|^undefined$/.test(parseWorkLink(text, WORK_LINKS)?.id);
  await t.resolves(fc.assert(fc.property(url, isWellFormed), { seed: 77, numRuns: 5000 }));
});

t.test('any JSON gives records that survive storage, or a stated refusal', async (t) => {
  const property = fc.property(fc.constantFrom(...CONTENT_TYPES.keys()), fields, (type, data) => {
    try {
      const records = buildTestRecords(documentOf(type, JSON.parse(JSON.stringify(data))));
      return records.length > 0 && isDeepStrictEqual(JSON.parse(JSON.stringify(records)), records);
    } catch (error) {
      return error instanceof PermanentError;
    }
  });
  await t.resolves(fc.assert(property, { seed: 77, numRuns: 2000 }));
});
