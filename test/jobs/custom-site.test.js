import t from 'tap';
import { readSettings } from '#libs/config/settings';
import { API_KEY, createPost, KEYED_CONFIG, startKeyedCatalogue } from '../support/museums.js';
import { testBothModes } from '../support/services.js';
import { startSite, waitUntil } from '../support/site.js';

const toUrl = (id) => `https://museum.example/objects/${id}`;
const listIds = async (site, params) =>
  (await site.list(params)).results.map(({ id }) => id).sort();

async function startKeyedSite(t, mode, config = KEYED_CONFIG) {
  const catalogue = await startKeyedCatalogue(t, {
    'SK-a.1': { name: 'Lower' },
    'SK-A.1': { name: 'Upper' },
    12: { name: 'Twelve' },
    Old: { sameAs: 'New' },
    New: { name: 'Merge target' },
  });
  const documents = [
    createPost('english', 'Vases', [toUrl('SK-a.1'), `${toUrl('SK-A.1')}/zoom?x=1`, toUrl('Old')]),
    createPost(
      'french',
      'Les vases',
      ['/fr/objects/SK-A.1', 'https://old.example/item?no=12', toUrl('none')],
      { lang: 'fr-fr' },
    ),
    createPost('news', 'News', [toUrl('New')], { type: 'news' }),
  ];
  const env = { CATALOGUE_API_URL: catalogue.url };
  const timing = { sourceTimeoutMs: 2000 };
  const site = await startSite(t, { mode, config, env, timing, content: { documents, works: [] } });
  return { site, catalogue };
}

testBothModes(
  t,
  'links, lookups, locales and updates follow the configuration',
  async (t, mode) => {
    const { site, catalogue } = await startKeyedSite(t, mode);
    t.strictSame(await site.previewTitles('english'), ['Lower', 'Upper', 'Merge target']);
    t.hasStrict(await site.get('french'), { type: 'Blog post', lang: 'fr-fr' });
    t.strictSame(await site.previewTitles('french'), ['Upper', 'Twelve']);

    t.strictSame(await listIds(site, { linkedWork: 'SK-a.1' }), ['english']);
    t.strictSame(await listIds(site, { linkedWork: 'SK-A.1' }), ['english', 'french']);
    t.strictSame(await listIds(site, { linkedWork: 'SK-A.1', lang: 'FR-fr' }), ['french']);
    t.strictSame(await listIds(site, { linkedWork: 'New' }), ['english']);
    t.strictSame(await listIds(site, { query: 'vases', type: 'Blog post' }), ['english', 'french']);
    t.equal((await site.request('/content/v0/articles')).status, 404);

    const openApi = await site.request('/content/v0/openapi.json');
    t.strictSame(Object.keys(openApi.body.components.schemas.Addressable.discriminator.mapping), [
      'Blog post',
    ]);
    t.notMatch(openApi.text, /wellcomecollection|a2239muq/);

    catalogue.objects.set('SK-A.1', { name: 'Renamed' }).set('12', { name: 'XII' });
    t.equal((await site.notifyWorks('SK-A.1', 12)).status, 200);
    await waitUntil(async () => (await site.previewTitles('french')).join() === 'Renamed,XII');

    catalogue.objects.delete('SK-a.1');
    await site.runJob('poll-catalogue');
    await waitUntil(
      async () => (await site.previewTitles('english')).join() === 'Renamed,Merge target',
    );
    t.notMatch(site.logs.join(), API_KEY);
  },
);

testBothModes(t, 'a changed configuration takes effect by the next poll', async (t, mode) => {
  const { site } = await startKeyedSite(t, mode);
  const contentTypes = { blog_post: { label: 'Story' }, news: { label: 'News' } };
  await site.restart({}, { ...KEYED_CONFIG, contentTypes });
  await site.runJob('poll-prismic');
  const { results } = await site.list({});
  t.strictSame(
    Object.fromEntries(
      results.map(({ id, type, linkedWorks }) => [id, [type, linkedWorks.length]]),
    ),
    { english: ['Story', 3], french: ['Story', 2], news: ['News', 1] },
  );
});

const FAULTS = {
  throws: [() => Promise.reject(new Error('No such column')), /adapter failed: No such column/],
  hangs: [() => new Promise(() => {}), /adapter failed: It did not return/],
  'returns a wrong shape': [([id]) => ({ [id]: { status: 'ok' } }), /A result needs the status/],
  'omits the id': [() => ({}), /no result for the id/],
};
for (const [name, [fetchFaultyWorks, message]] of Object.entries(FAULTS)) {
  t.test(`an adapter that ${name} fails that lookup only`, async (t) => {
    let isFaulty = false;
    const fetchWorks = (ids, context) =>
      (isFaulty && ids[0] === 'SK-a.1' ? fetchFaultyWorks : KEYED_CONFIG.catalogue.fetchWorks)(
        ids,
        context,
      );
    const config = { ...KEYED_CONFIG, catalogue: { ...KEYED_CONFIG.catalogue, fetchWorks } };
    const { site, catalogue } = await startKeyedSite(t, 'embedded', config);
    isFaulty = true;
    catalogue.objects.set('SK-A.1', { name: 'Renamed' });
    await site.refreshWorks('SK-a.1', 'SK-A.1');
    await waitUntil(async () => (await site.previewTitles('english')).includes('Renamed'));
    t.strictSame(await site.previewTitles('english'), ['Lower', 'Renamed', 'Merge target']);
    t.match((await site.admin('status')).text, message);
  });
}

t.test('WORK_LINK_HOSTS with a path is rejected', async (t) => {
  t.throws(
    () => readSettings({ WORK_LINK_HOSTS: 'museum.example/objects' }, KEYED_CONFIG),
    /WORK_LINK_HOSTS/,
  );
});
