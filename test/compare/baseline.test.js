import t from 'tap';
import { answerGraphQueries } from '#bench/baseline/graph-query';
import { runScript, startServer } from '#bench/processes';
import { createWorkload } from '#bench/workload';
import { runCli } from '../support/processes.js';
import { testCluster } from '../support/services.js';
import { startSite } from '../support/site.js';

testCluster(t, 'compare passes against the baseline until a document differs', async (t) => {
  const site = await startSite(t, { mode: 'cluster', content: createWorkload(50, 1) });
  site.sandbox.prismic.fault = answerGraphQueries(site.content);
  await runScript('baseline/indexer.ts', [], site.env);
  const baseline = await startServer('baseline/api.ts', [], site.env);
  t.teardown(() => baseline.stop());
  async function runCompare(args, options) {
    const { exitCode, stdout } = await runCli(
      ['compare', baseline.url, site.url, '--json', ...args],
      {},
      options,
    );
    return { exitCode, ...JSON.parse(stdout) };
  }

  const report = await runCompare([]);
  t.strictSame([report.exitCode, report.differences, report.warnings], [0, [], []]);
  t.ok(report.requestCount > 100, `${report.requestCount} requests`);

  const [{ id, uid }] = (await site.request('/content/v0/articles')).body.results;
  site.content.publish({ ...site.content.documents.get(id), uid: 'planted' });
  await site.reindex(id);
  const request = `/articles/${id}`;
  const { exitCode, differences } = await runCompare(['-'], { input: request });
  t.equal(exitCode, 1);
  t.strictSame(differences, [{ request, field: 'uid', reference: uid, candidate: 'planted' }]);
});
