import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunk, median, range } from 'es-toolkit';
import pWaitFor from 'p-wait-for';
import { heading, prismicDocument } from '../apps/sandbox/sample/fields.ts';
import { LIMITS } from '../libs/limits.ts';
import { changesTo } from './changes.ts';
import { filledDeployment, waitUntilQuiet, runWithBackend } from './deployment.ts';
import { CLI, startServer, serveWorker, type Env } from './processes.ts';
import { NO_LATENCY, type Sources } from './sources.ts';
import { printTable, formatNumber, formatVerdict, type Row } from './table.ts';

const FORMAT_ID = 'shared-format';
const NEW_NAME = 'Zoetrope';
const UNCITED_WORKS = 50_000;
const PUBLISH_EVERY_MS = 500;
const WAIT = { interval: 100, timeout: 120_000 };

/** Times publishes while the worker has something large queued. It changes every event's format. */
export async function measureContention(services: Env, sources: Sources): Promise<void> {
  console.error('Contention');
  await sources.reset({ ...NO_LATENCY, sharedFormatId: FORMAT_ID });
  const env = await filledDeployment(services, sources);
  const [api] = await Promise.all([startServer(CLI, ['api'], env), serveWorker(env)]);
  const { read, change, newPage } = changesTo(api.url, sources);
  const publish = async () => (await newPage()).publish();
  // A new worker's first job is its slowest, whatever else it is doing.
  await publish();
  await waitUntilQuiet(env);

  /** Call it once the backlog is queued. It publishes at once, and then until the backlog has gone. */
  async function publishUntil(label: string, isOver: () => Promise<boolean>): Promise<Row> {
    const startedAt = performance.now();
    const over = pWaitFor(isOver, WAIT).then(() => (performance.now() - startedAt) / 1000);
    const publishes: Promise<number>[] = [];
    let seconds;
    do publishes.push(publish().catch(() => Infinity));
    while (!(seconds = await Promise.race([over, sleep(PUBLISH_EVERY_MS, 0)])));
    const times = await Promise.all(publishes);
    const slowest = Math.max(...times);
    return [
      label,
      seconds,
      times.length,
      median(times),
      slowest,
      formatVerdict('under 2 s', slowest < 2),
    ];
  }

  const renamed = async () =>
    (await read<{ totalResults: number }>(`events?query=${NEW_NAME}&pageSize=1`)).totalResults;
  assert.equal(await renamed(), 0);
  const data = { title: heading(NEW_NAME) };
  await change(
    'PUT',
    `documents/${FORMAT_ID}`,
    prismicDocument({ id: FORMAT_ID, type: 'event-formats', data }),
  );
  const rename = await publishUntil(
    `While a format that ${formatNumber(sources.eventIds.length)} pages use is renamed`,
    async () => (await renamed()) === sources.eventIds.length - sources.counts.children,
  );

  const flood = await runWithBackend(env, async ({ queue }) => {
    const uncited = range(UNCITED_WORKS).map((n) => `u${String(n).padStart(7, '0')}`);
    const responses = await Promise.all(
      chunk(uncited, LIMITS.idsPerRequest).map((ids) =>
        fetch(`${api.url}/webhooks/works`, {
          method: 'POST',
          headers: {
            authorization: `Bearer ${env.ADMIN_TOKEN}`,
            'content-type': 'application/json',
          },
          body: JSON.stringify({ ids }),
        }),
      ),
    );
    for (const response of responses) assert.equal(response.status, 200, await response.text());
    return publishUntil(`Behind ${formatNumber(UNCITED_WORKS)} uncited Work ids`, async () => {
      const { waiting, active } = (await queue.getDepths()).works;
      return waiting + active === 0;
    });
  });

  printTable(
    'A publish behind a backlog',
    ['', 'The backlog lasted (s)', 'Publishes', 'Median (s)', 'Slowest (s)', 'Target'],
    [rename, flood],
  );
}
