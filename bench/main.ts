import { cpus, totalmem } from 'node:os';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import which from 'which';
import { startServices } from '../scripts/services.ts';
import { measureContention } from './contention.ts';
import { filledDeployment, removeDeployments } from './deployment.ts';
import { measureFreshness } from './freshness.ts';
import { measureIndexing, runBaseline } from './indexing.ts';
import type { Options } from './options.ts';
import { stopServers, type Env } from './processes.ts';
import { measureReads } from './reads.ts';
import { measureScaling } from './scaling.ts';
import { measureSearchQuality } from './search-quality.ts';
import { measureSizes, MODES } from './sizes.ts';
import { NO_LATENCY, startSources } from './sources.ts';
import { measureCataloguePoll } from './catalogue-poll.ts';
import { orReport, formatNumber } from './table.ts';

/** In the order they run in: the last two change the content. */
const WORKLOAD_PARTS = ['indexing', 'sweep', 'reads', 'freshness', 'crowding'];
const USUAL_PARTS = [...WORKLOAD_PARTS, 'scaling', 'quality'];

const wholeNumber = (least: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number, at least ${least}.`);
};
const toSize = wholeNumber(50);

const program = new Command('npm run bench --')
  .description('Measures content-api beside a baseline. Exits non-zero if a target is missed.')
  .addArgument(new Argument('[parts...]').choices([...USUAL_PARTS, 'sizes']).default(USUAL_PARTS))
  .option('--seed <number>', 'the seed of the workload', wholeNumber(0), 2027)
  .option('--size <pages>', 'the size of the workload', toSize, 5000)
  .option('--rounds <number>', 'how many rounds each median is of', wholeNumber(1), 3)
  .option('--seconds <number>', 'how long each sample of load lasts', wholeNumber(1), 2)
  .option('--ours-only', 'leave the baseline out of `indexing` and `reads`')
  .option(
    '--only <pattern>',
    'the rows of `reads` to measure',
    (text) => new RegExp(text, 'i'),
    /./,
  )
  .option(
    '--sizes <list>',
    'for `sizes`, with commas',
    (text) => text.split(',').map(toSize),
    [50, 5000, 50_000],
  )
  .addOption(new Option('--modes <modes...>', 'for `sizes`').choices(MODES).default(MODES))
  .option('--collection <directory>', 'a test collection for `quality`, such as Cranfield')
  .option('--elasticsearch <url>', 'a running search server, with --redis')
  .option('--redis <url>', 'a running Redis, with --elasticsearch')
  .parse();
const [parts] = program.processedArgs as [string[]];
const { collection, elasticsearch, redis, ...options } = program.opts<
  Options & { collection?: string; elasticsearch?: string; redis?: string }
>();
const given = elasticsearch &&
  redis && { ELASTICSEARCH_URL: elasticsearch.replace(/\/$/, ''), REDIS_URL: redis };
if ((elasticsearch ?? redis) && !given) program.error('Give --elasticsearch and --redis together.');
if (
  (parts.includes('reads') || parts.includes('sizes')) &&
  !(await which('wrk', { nothrow: true }))
)
  program.error('The benchmark needs wrk on PATH.');

async function runPart(name: string, measure: () => Promise<unknown>): Promise<void> {
  if (!parts.includes(name)) return;
  await orReport(name, measure());
  await stopServers();
  console.error(`The part \`${name}\` ended ${Math.round(process.uptime())} s into the run.`);
}

async function measureWorkload(services: Env): Promise<void> {
  const sources = await startSources(options.size, options.seed);
  const { pageIds, eventIds, articleIds, workIds, counts, documents, megabytes } = sources;
  console.log(
    `${pageIds.length} pages (${eventIds.length} events, ${articleIds.length} articles) in ${documents} documents,`,
    `${formatNumber(megabytes)} MB of JSON, ${counts.links} links to ${workIds.length} Works.`,
  );
  let filled: Env | undefined;
  let hasBaseline = false;
  const fill = async () => (filled ??= await filledDeployment(services, sources));

  await runPart('indexing', async () => {
    filled = await measureIndexing(services, sources, options);
    hasBaseline = true;
  });
  await runPart('sweep', async () => measureCataloguePoll(await fill(), sources));
  await runPart('reads', async () => {
    const env = await fill();
    if (!hasBaseline && !options.oursOnly) {
      await sources.reset(NO_LATENCY);
      await runBaseline(env).finally(() => sources.reset());
    }
    await measureReads(env, sources, options);
  });
  await removeDeployments();
  await runPart('freshness', () => measureFreshness(services, sources, options));
  await runPart('crowding', () => measureContention(services, sources));
  await Promise.all([removeDeployments(), sources.stop()]);
}

const services = given ? { settings: given, remove: removeDeployments } : await startServices();
const { settings } = services;
try {
  console.log(
    `Seed ${options.seed}. ${cpus().length} cores (${cpus()[0]?.model}), ${formatNumber(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}.`,
  );
  if (parts.some((part) => WORKLOAD_PARTS.includes(part))) await measureWorkload(settings);
  await runPart('scaling', () => measureScaling(settings, options.seed));
  await runPart('quality', () => measureSearchQuality(settings, collection));
  await runPart('sizes', () => measureSizes(settings, options));
} finally {
  await stopServers();
  await services.remove();
}
