import t from 'tap';
import { readRequests } from '#apps/cli/compare/read-requests';
import { createLibrary, pageId } from '../support/content.js';
import { startSite, waitUntil } from '../support/site.js';

const getEntries = ({ logs }) => logs.map((line) => JSON.parse(line)).filter(({ url }) => url);

t.test('ACCESS_LOG=true logs each request, and never a draft ref', async (t) => {
  const content = createLibrary(3);
  const site = await startSite(t, { content, env: { ACCESS_LOG: 'true', LOG_LEVEL: 'error' } });
  const ref = encodeURIComponent(site.content.saveDraft(content.documents[0], 'draft-secret'));
  const id = pageId(0);
  const cases = [
    ['/all?pageSize=2', '/all?pageSize=2', 200, 3],
    ['/all?pageSize=2', '/all?pageSize=2', 200, 3],
    [`/all?token=${ref}&type[]=Book&ref=${ref}`, '/all?type[]=Book', 200, 0],
    ['/all?page=x', '/all?page=x', 400],
    [`/all/${id}?ref=${ref}`, `/all/${id}`, 200],
    [`/preview/${id}?ref=${ref}`, `/preview/${id}`, 200],
    [`/preview/${id}&ref=${ref}`, `/preview/${id}`, 400],
    [`/%70review/${id}?%72ef=${ref}`, `/%70review/${id}`, 200],
    [`/nothing?ref=${ref}`, '/nothing', 404],
    [`/all/%E0?ref=${ref}`, '/all/%E0', 400],
  ];
  for (const [path] of cases) await site.request(`/content/v0${path}`);
  await waitUntil(() => getEntries(site).length >= cases.length, 5000);

  const entries = getEntries(site);
  t.strictSame(
    entries.map(({ method, url, status, resultCount }) => [method, url, status, resultCount]),
    cases.map(([, url, status, count]) => ['GET', `/content/v0${url}`, status, count]),
  );
  t.ok(entries.every(({ durationMs }) => durationMs >= 0));
  t.notMatch(site.logs.join(), 'draft-secret');
  t.strictSame((await readRequests(site.logs)).paths.slice(0, 2), [
    '/all?pageSize=2',
    '/all?type[]=Book',
  ]);
});

t.test('no read is logged by default', async (t) => {
  const site = await startSite(t, { content: createLibrary(1), env: { LOG_LEVEL: 'debug' } });
  await site.list({});
  await site.list({});
  t.strictSame(getEntries(site), []);
});
