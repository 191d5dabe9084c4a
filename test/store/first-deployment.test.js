import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import selfsigned from 'selfsigned';
import t from 'tap';
import { createLibrary, pageId, workId } from '../support/content.js';
import { runCli } from '../support/processes.js';
import { startSearchProxy } from '../support/search-proxy.js';
import {
  requestSearchServer,
  createStorage,
  temporaryDirectory,
  testCluster,
} from '../support/services.js';
import { startSite } from '../support/site.js';

const forbidden = (reason) => ({
  status: 403,
  body: { error: { type: 'security_exception', reason } },
});

testCluster(t, 'everything works with index privileges alone, and on Serverless', async (t) => {
  const outsideRole = [];
  const ELASTICSEARCH_URL = await startSearchProxy(t, {
    intercept({ method, path, body }) {
      // A scroll is allowed to whoever could open it.
      if (!/^\/(content-api-test-|_aliases$|_search\/scroll$)/.test(path)) {
        outsideRole.push(`${method} ${path}`);
        return forbidden('a cluster privilege is needed');
      }
      if (!/number_of_(shards|replicas)|auto_expand_replicas/.test(body)) return;
      const reason =
        'Settings [index.auto_expand_replicas,index.number_of_shards] are not available when running in serverless mode';
      return { status: 400, body: { error: { type: 'illegal_argument_exception', reason } } };
    },
  });
  const site = await startSite(t, {
    mode: 'cluster',
    content: createLibrary(3),
    env: { ELASTICSEARCH_URL },
  });
  await site.runJob('rebuild');
  await site.runJob('poll-prismic');
  await site.refreshWorks(workId(0));
  t.strictSame(await site.previewTitles(pageId(0)), [`Work ${workId(0)}`]);
  t.equal((await site.list({ query: 'article' })).totalResults, 3);
  t.strictSame((await site.admin('status')).body.problems, []);

  // Both find no index, so one of them loses the race to create it.
  const env = { ELASTICSEARCH_URL };
  const { store } = (await startSite(t, { mode: 'cluster', workers: 0, isIndexed: false, env }))
    .backend;
  const label = { format: 2, repository: 'museum' };
  t.strictSame(await Promise.all([store.prepare(label), store.prepare(label)]), [true, true]);
  t.strictSame(outsideRole, []);
});

testCluster(t, 'elsewhere an index has one shard, and a block on it is named', async (t) => {
  const site = await startSite(t, { mode: 'cluster', content: createLibrary(1) });
  const { INDEX_NAME } = site.env;
  const [{ settings }] = Object.values(await requestSearchServer('GET', `${INDEX_NAME}/_settings`));
  t.hasStrict(settings.index, { number_of_shards: '1', auto_expand_replicas: '0-1' });

  await requestSearchServer('PUT', `${INDEX_NAME}/_settings`, { 'index.blocks.write': true });
  await t.rejects(site.backend.store.check(), {
    code: 'STORE_WRITES_BLOCKED',
    remediation: 'Set index.blocks.write to false.',
  });
  t.equal((await site.request('/management/ready')).status, 200, 'reads are sound');
  await requestSearchServer('PUT', `${INDEX_NAME}/_settings`, { 'index.blocks.write': false });
  await t.resolves(site.backend.store.check());
});

testCluster(t, 'a 403 gives the server’s reason, and the privileges to grant', async (t) => {
  const reason = 'action [indices:admin/get] is unauthorized for user [writer]';
  const ELASTICSEARCH_URL = await startSearchProxy(t, { intercept: () => forbidden(reason) });
  const { all } = await runCli(['status'], {
    ...(await createStorage(t, 'cluster')),
    ELASTICSEARCH_URL,
  });
  t.match(all, `Elasticsearch answered 403: ${reason}.`);
  t.match(all, 'read, write and manage on INDEX_NAME');
});

testCluster(t, 'a traffic filter’s 403 is not reported as a missing privilege', async (t) => {
  const responseBody = { ok: false, message: 'Forbidden due to traffic filtering.' };
  const ELASTICSEARCH_URL = await startSearchProxy(t, {
    intercept: () => ({ status: 403, body: responseBody }),
  });
  const { all } = await runCli(['status'], {
    ...(await createStorage(t, 'cluster')),
    ELASTICSEARCH_URL,
  });
  t.match(all, /Elasticsearch answered 403.*A traffic filter or proxy/s);
  t.notMatch(all, 'privileges');
});

testCluster(t, 'an untrusted certificate is named, and the advice works', async (t) => {
  const { cert, private: key } = await selfsigned.generate([{ name: 'commonName', value: 'es' }], {
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  });
  const url = await startSearchProxy(t, { tls: { cert, key } });
  const NODE_EXTRA_CA_CERTS = join(await temporaryDirectory(t), 'ca.pem');
  await writeFile(NODE_EXTRA_CA_CERTS, cert);
  const storage = await createStorage(t, 'cluster');
  const [untrusted, trusted, misnamed] = await Promise.all(
    [
      { ELASTICSEARCH_URL: url },
      { ELASTICSEARCH_URL: url, NODE_EXTRA_CA_CERTS },
      { ELASTICSEARCH_URL: url.replace('127.0.0.1', 'localhost'), NODE_EXTRA_CA_CERTS },
    ].map(async (env) => (await runCli(['status'], { ...storage, ...env })).all),
  );
  t.match(untrusted, /certificate is not trusted \(self.signed.*Set NODE_EXTRA_CA_CERTS/s);
  t.match(trusted, 'The index does not exist yet');
  t.match(misnamed, 'certificate is for another host name');
});
