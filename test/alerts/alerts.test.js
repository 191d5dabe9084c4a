import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import t from 'tap';
import { installPromtool } from '#scripts/install-promtool';
import { skipOrFail } from '../support/services.js';
import { startSite } from '../support/site.js';

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const RULES = pathOf('../../prometheus/alerts.yml');

t.test('the alerts fire when they should, and only then', async (t) => {
  const promtool = await installPromtool();
  if (!promtool) return skipOrFail(t, 'needs promtool on the PATH');
  for (const args of [
    ['check', 'rules', RULES],
    ['test', 'rules', pathOf('alerts.cases.yml')],
  ]) {
    const { exitCode, all } = await execa(promtool, args, { all: true, reject: false });
    t.equal(exitCode, 0, `promtool ${args[0]}`, { all });
  }
});

t.test('a deployment that never worked has every series that the alerts read', async (t) => {
  const site = await startSite(t, { workers: 0, isIndexed: false });
  const rules = await readFile(RULES, 'utf8');
  const names = new Set(rules.match(/content_api_\w+/g));
  const missing = async () => {
    const { text } = await site.admin('metrics');
    return [...names].filter((name) => !new RegExp(`^${name}[{ ]`, 'm').test(text));
  };
  const ofWorkers = ['bucket', 'count'].map((end) => `content_api_event_to_index_seconds_${end}`);
  t.strictSame(await missing(), ofWorkers);

  const { text } = await site.admin('metrics');
  for (const kind of /kind=~"(.*?)"/.exec(rules)[1].split('|')) {
    const value = ['store', 'no-worker'].includes(kind) ? 1 : 0;
    t.match(text, `\ncontent_api_problem{kind="${kind}"} ${value}\n`);
  }
  await site.addWorker();
  t.strictSame(await missing(), []);
});
