import t from 'tap';
import { readSettings } from '#libs/config/settings';
import { WELLCOME } from '#libs/presets/wellcome/index';
import { startGateway } from '../support/gateway.js';
import { createLibrary, pageId } from '../support/content.js';
import { startSite } from '../support/site.js';

const getStatuses = (site, paths) =>
  Promise.all(paths.map(async (path) => (await site.request(path)).status));

t.test(
  'BASE_PATH=/ serves every public route behind a gateway that strips the prefix',
  async (t) => {
    const gateway = await startGateway(t);
    const env = { BASE_PATH: '/', PUBLIC_URL: gateway.url };
    const site = await startSite(t, { content: createLibrary(3), env });
    gateway.target = site.url;
    const ref = site.content.saveDraft(createLibrary(1).documents[0]);

    for (const path of [
      `all/${pageId(0)}.articles`,
      `articles/${pageId(0)}`,
      'events',
      'venues?title=library,deepstore',
      `preview/${pageId(0)}?${new URLSearchParams({ ref })}`,
      'linked-works.js',
      'management/healthcheck',
      'docs',
    ])
      t.equal((await fetch(`${gateway.url}/content/v0/${path}`)).status, 200, path);

    const { nextPage } = await (await fetch(`${gateway.url}/content/v0/all?pageSize=2`)).json();
    t.equal(nextPage, `${gateway.url}/content/v0/all?page=2&pageSize=2`);
    t.equal((await (await fetch(nextPage)).json()).results.length, 1);

    const spec = await (await fetch(`${gateway.url}/content/v0/openapi.json`)).json();
    t.strictSame(spec.servers, [{ url: gateway.url }]);
    t.ok(spec.paths['/content/v0/all/{id}']);

    t.strictSame(await getStatuses(site, ['/management/ready', '/content/v0/all']), [200, 404]);
    t.equal((await site.admin('status')).status, 200);
    t.equal((await site.notifyDocuments(pageId(0))).status, 200);
    t.match((await site.request('/nothing?a=1')).body.description, 'There is no GET "/nothing".');
  },
);

t.test('another BASE_PATH moves only the public routes', async (t) => {
  const site = await startSite(t, { content: createLibrary(1), env: { BASE_PATH: '/api/' } });
  const servedPaths = ['/api/all', '/api/management/healthcheck', '/management/healthcheck'];
  t.strictSame(await getStatuses(site, servedPaths), [200, 200, 200]);
  const unknownPaths = ['/all', '/apiall', '/content/v0/all', '/api/admin/status'];
  t.strictSame(await getStatuses(site, unknownPaths), [404, 404, 404, 404]);
});

t.test('an invalid BASE_PATH is rejected by name', async (t) => {
  for (const BASE_PATH of ['content', '//', '/a/../b', '/a?b', '/admin', 'https://example.org/'])
    t.throws(
      () => readSettings({ BASE_PATH }, WELLCOME),
      /BASE_PATH must be \/ or a path/,
      BASE_PATH,
    );
});
