import assert from 'node:assert/strict';
import { chunk } from 'es-toolkit';
import { DAY_MS, HOUR_MS } from '../libs/clock.ts';
import { readSettings } from '../libs/config/settings.ts';
import { WELLCOME } from '../libs/presets/wellcome/index.ts';
import { timeRun, runWithBackend, type RunName } from './deployment.ts';
import { serveWorker, type Env } from './processes.ts';
import type { Sources } from './sources.ts';
import { printTable, formatNumber, formatVerdict } from './table.ts';

/** Makes the stored answers as they would be after two hours in which no Work changed. */
function ageAnswers(env: Env, workIds: string[]): Promise<void> {
  return runWithBackend(env, async ({ store: { works } }) => {
    const changedAt = Date.now() - 2 * HOUR_MS;
    for (const keys of chunk(workIds, 1000)) {
      const stored = await works.get(keys);
      const writes = keys.flatMap((key, n) => {
        const row = stored[n];
        return row ? { key, version: row.version, value: { ...row.value, changedAt } } : [];
      });
      assert.ok((await works.put(writes)).every((result) => result !== 'conflict'));
    }
  });
}

/** Counts the Catalogue requests that keep every card fresh for a day, with no Work events. */
export async function measureCataloguePoll(env: Env, sources: Sources): Promise<void> {
  console.error('Catalogue poll');
  const worker = await serveWorker(env);
  async function cost(name: RunName): Promise<[requests: number, seconds: number]> {
    await sources.reset();
    const { seconds } = await timeRun(env, name);
    const { catalogue } = await sources.reset();
    assert.ok(catalogue >= sources.workIds.length / 200, `The ${name} run read too few Works.`);
    return [catalogue, seconds];
  }
  const early = await cost('poll-catalogue');
  await ageAnswers(env, sources.workIds);
  const steady = await cost('poll-catalogue');
  const full = await cost('reindex');
  await worker.stop();

  const { workPollSeconds } = readSettings({}, WELLCOME);
  const pollCount = DAY_MS / 1000 / workPollSeconds;
  // An answer that is a day old is asked for by itself again, which may fall to a poll.
  const day = (pollCount - 1) * steady[0] + early[0] + full[0];
  const limit = sources.counts.links / 2;
  printTable(
    `Keeping ${formatNumber(sources.workIds.length)} Works fresh, with a poll every ${workPollSeconds} s`,
    ['', 'Catalogue requests', 'Time (s)', 'Target'],
    [
      ['A poll that asks for each dead or merged Work by itself', ...early, ''],
      ['A poll once those are an hour old', ...steady, ''],
      ['The daily full run', ...full, ''],
      [
        `A day: one of the first, ${pollCount - 1} of the second, and the full run`,
        day,
        '',
        formatVerdict(`under ${formatNumber(limit)}, half of one for each link`, day < limit),
      ],
    ],
  );
}
