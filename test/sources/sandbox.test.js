import { once } from 'node:events';
import { createServer } from 'node:http';
import * as prismic from '@prismicio/client';
import t from 'tap';
import { documentLink, prismicDocument, promo, richText } from '#apps/sandbox/sample/fields';
import { sandboxSettings, startSandbox } from '#apps/sandbox/sandbox';
import { createSources } from '#libs/clients/sources';
import { readSettings } from '#libs/config/settings';
import { WELLCOME } from '#libs/presets/wellcome/index';
import { createArticle, createLibrary, pageId, createWork, workId } from '../support/content.js';

const sandbox = await startSandbox({ content: createLibrary(150) });
t.teardown(() => sandbox.close());
const { content, url } = sandbox;
const client = () => prismic.createClient('sandbox', { documentAPIEndpoint: `${url}/api/v2` });
const fetchWorks = (path) => fetch(`${url}/catalogue/v2/works${path}`, { redirect: 'manual' });
const statusOf = async (response) => (await response).status;

t.test('Prismic pages by 20, by at most 100, and within the URL limit', async (t) => {
  t.hasStrict(await client().get(), {
    results_size: 20,
    total_results_size: 150,
    total_pages: 8,
    prev_page: null,
  });
  t.equal((await client().get({ pageSize: 500 })).results_size, 100);
  const ids = [...Array(100).keys()].map(pageId);
  t.equal(
    await statusOf(
      fetch(await client().buildQueryURL({ filters: [prismic.filter.in('document.id', ids)] })),
    ),
    414,
  );
  await t.rejects(client().get({ filters: ['[nonsense]'] }), { message: /cannot run/ });
  await t.rejects(client().get({ after: pageId(1) }), { message: /cannot run/ });
});

t.test('a ref names one version, until it expires', async (t) => {
  const ref = content.masterRef;
  content.unpublish(pageId(0));
  t.equal((await client().get({ ref })).total_results_size, 150);
  t.equal((await client().get()).total_results_size, 149);
  content.expireRefs();
  const search = (query) => statusOf(fetch(`${url}/api/v2/documents/search?${query}`));
  t.strictSame(
    [await search(`ref=${ref}`), await search('ref=other'), await search('')],
    [410, 404, 400],
  );
});

t.test('fetchLinks reaches no slice or link, and only a first block', async (t) => {
  const data = { title: richText('One\n\nTwo'), promo: promo('Caption'), place: documentLink('x') };
  content.publish(
    prismicDocument({ id: 'show', type: 'exhibitions', data }),
    createArticle('a', { data: { show: documentLink('show'), lost: documentLink('gone') } }),
  );
  const { show, lost } = (
    await client().getByID('a', {
      fetchLinks: Object.keys(data).map((field) => `exhibitions.${field}`),
    })
  ).data;
  t.strictSame(show.data, { title: richText('One') });
  t.hasStrict(lost, { id: 'gone', isBroken: true });
});

t.test('the Catalogue redirects, hides and pages as the real one does', async (t) => {
  content.setWork({ id: workId(1), redirectTo: workId(2) });
  content.setWork({ id: workId(3), deleted: true });
  content.setWork({
    ...createWork('other234'),
    identifiers: [{ value: workId(4) }],
    contributors: [{ primary: true }],
  });

  const merged = await fetchWorks(`/${workId(1)}?include=production`);
  t.strictSame(
    [merged.status, merged.headers.get('location')],
    [302, `/catalogue/v2/works/${workId(2)}?include=production`],
  );
  const paths = [
    `/${workId(3)}`,
    '/none2345',
    `/${workId(2).toUpperCase()}`,
    '?include=nope',
    '?pageSize=101',
    '?page=101&pageSize=100',
    '?query=anatomy',
    '?subjects.label=Anatomy',
  ];
  t.strictSame(
    await Promise.all(paths.map((path) => statusOf(fetchWorks(path)))),
    [410, 404, 404, 400, 400, 400, 400, 400],
  );

  const { results } = await (await fetchWorks(`?identifiers=${[4, 3, 2, 1].map(workId)}`)).json();
  t.strictSame(
    results.map(({ id }) => id),
    ['other234', workId(2), workId(4)],
  );
  content.setWork({ ...createWork('comma234'), identifiers: [{ value: 'MS "1", 2' }] });
  const quoted = await (await fetchWorks(`?identifiers="MS \\"1\\", 2",${workId(2)}`)).json();
  t.strictSame(
    [quoted.totalResults, quoted.results.map(({ id }) => id)],
    [2, ['comma234', workId(2)]],
  );
  t.hasStrict(await (await fetchWorks('/a/b')).json(), { type: 'Error', httpStatus: 404 });
  t.notOk('contributors' in results[0], 'contributors need an include');
  t.hasStrict(await (await fetchWorks(`?ids=${workId(2)}`)).json(), {
    pageSize: 10,
    totalResults: 150,
  });
});

t.test('a listing whose pages overlap is completed in another order, or fails', async (t) => {
  async function listWith(isOverlapping) {
    const server = createServer(async (request, response) => {
      const target = new URL(request.url, url);
      if (isOverlapping(target.searchParams.get('orderings'))) target.searchParams.set('page', '1');
      response.end(await (await fetch(target)).text());
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    t.teardown(() => void server.close().closeAllConnections());
    const settings = readSettings(
      sandboxSettings(`http://127.0.0.1:${server.address().port}`),
      WELLCOME,
    );
    const { prismic } = createSources(settings, new AbortController().signal);
    return (await prismic.listDocuments(['articles'], content.masterRef))
      .map(({ id }) => id)
      .sort();
  }
  const allIds = await listWith(() => false);
  t.ok(allIds.length > 100, 'the listing has several pages');
  t.strictSame(await listWith((order) => order.includes('first')), allIds);
  await t.rejects(
    listWith(() => true),
    /fewer documents/,
  );
});
