import t from 'tap';
import { prismicDocument, richText, slice, textSlice, workUrl } from '#apps/sandbox/sample/fields';
import { describePlace } from '#libs/reports/link-place';
import { getLiveIndex } from '#libs/store/store';
import { createArticle, createWork } from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { startSite } from '../support/site.js';

const [GOOD, DEAD, NONE] = ['good2345', 'dltd2345', 'none2345'];
const WORKS = [createWork(GOOD), { id: DEAD, deleted: true }];

t.test('a place is told in plain words', async (t) => {
  const places = {
    'body #2 > text > text #4': 'Section 2 (text), paragraph 4',
    'body #3 > editorialImage > image (credit)':
      'Section 3 (editorial image), image, in the credit',
    'body #3 > editorialImageGallery > items #2 > caption #1':
      'Section 3 (editorial image gallery), item 2, caption, paragraph 1',
    'body #1 > gifVideo > tasl (credit)': 'Section 1 (gif video), in the credit',
    'body #5 > archiveCardList > items #3 > id': 'Section 5 (archive card list), item 3, Work id',
    'slices #7 > guide_stop > transcript #2': 'Section 7 (guide stop), transcript, paragraph 2',
    'contributors #1 > description #2': 'Contributors, item 1, description, paragraph 2',
    'intro_text #1': 'Intro text, paragraph 1',
    'body #4': 'Body, paragraph 4',
    orderLink: 'Order link',
  };
  for (const [where, place] of Object.entries(places)) t.equal(describePlace({ where }), place);
  t.equal(describePlace({ where: 'orderLink', heading: 'Buy' }), 'Order link, below “Buy”');
});

testBothModes(t, 'the link report is written for editors', async (t, mode) => {
  const titles = ['anatomy', '“Bones”', 'Émigrés', 'Part 2', 'Part 10', 'Zoo'];
  const linkTo = (words, id) => richText(`[${words}](${workUrl(id)})`);
  const stop = {
    title: 'First stop',
    caption: linkTo('in both', DEAD),
    transcript: linkTo('in audio', DEAD),
    subtitles: linkTo('signed', NONE),
  };
  const documents = [
    ...titles
      .toReversed()
      .map((title, n) => createArticle(`page${n}`, { title, links: [DEAD, GOOD] })),
    prismicDocument({
      id: 'tour',
      type: 'exhibition-highlight-tours',
      data: { title: 'Zz', slices: [slice('guide_stop', stop)] },
    }),
  ];
  const site = await startSite(t, { mode, content: { documents, works: WORKS } });
  const readReport = async () => (await site.admin('links')).body;
  const { links, unchecked } = await readReport();

  t.strictSame(unchecked, []);
  t.strictSame(
    links.slice(0, -3).map(({ pageTitle }) => pageTitle),
    titles,
    'in a dictionary’s order',
  );
  t.strictSame(
    links.slice(-3).map(({ words }) => words),
    ['in both', 'in audio', 'signed'],
    'each link of a tour once',
  );
  t.strictSame(links.at(-1), {
    pageId: 'tour',
    pageType: 'Exhibition highlight tour',
    pageTitle: 'Zz British Sign Language tour',
    where: 'Section 1 (guide stop), subtitles, paragraph 1, below “First stop”',
    url: workUrl(NONE),
    words: 'signed',
    workId: NONE,
    problem: 'unknown',
    advice: 'The catalogue has no such Work. Check the id.',
    editUrl: 'https://sandbox.prismic.io/builder/pages/tour',
  });
  const toursCiting = async (linkedWork) =>
    (await site.list({ linkedWork })).results.map(({ highlightTourType }) => highlightTourType);
  t.strictSame(await toursCiting(NONE), ['bsl']);

  const [header] = (await site.admin('links?format=csv')).text.split('\r\n');
  t.match(
    header,
    '"Page","Type","Prismic id","Where","Link","Problem","What to do","Change it to"',
  );

  const index = site.backend.store.index((await getLiveIndex(site.backend.store)).name);
  const [{ value, version }] = await index.get(['page0']);
  value.source.links = value.source.links.map(({ id, url, where }) => ({ id, url, where }));
  await index.put([{ key: 'page0', value, version }]);
  await index.refresh();
  t.hasStrict(
    (await readReport()).links.find(({ pageId }) => pageId === 'page0'),
    { where: 'Section 1 (text), paragraph 1', words: undefined, problem: 'deleted' },
    'a link as version 0.1 stored it',
  );
});

testBothModes(t, 'links that could not be checked are named, apart', async (t, mode) => {
  const documents = [createArticle('old', { links: [GOOD] })];
  const site = await startSite(t, { mode, content: { documents, works: WORKS } });
  const readReport = async () => {
    const { links, unchecked } = (await site.admin('links')).body;
    return [links, unchecked].map((rows) => rows.map(({ url }) => url.split('/').at(-1)));
  };
  site.sandbox.catalogue.fault = () => ({ status: 503 });
  const body = [DEAD, NONE, 'oops'].map((id) => textSlice(`[x](${workUrl(id)})`));
  site.content.publish(createArticle('new', { data: { body } }));
  await site.reindex('new');

  t.strictSame(await readReport(), [['oops'], [DEAD, NONE]]);
  t.match(
    (await site.admin('links?format=html')).text,
    '1 link needs attention. 2 links could not be checked',
  );
  t.equal((await site.admin('links?format=csv')).text.match(/"unchecked"/g).length, 2);

  site.sandbox.catalogue.fault = undefined;
  await site.refreshWorks(DEAD, NONE);
  t.strictSame(await readReport(), [[DEAD, NONE, 'oops'], []]);
});
