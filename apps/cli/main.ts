#!/usr/bin/env node
import { enableCompileCache } from 'node:module';
import { Command, InvalidArgumentError, Option } from 'commander';
import { formatError, OperationalError } from '../../libs/errors.ts';
import { assertNodeIsSupported, VERSION } from '../../libs/version.ts';
import type { CompareOptions } from './compare-command.ts';
import type { JobOptions } from './job-commands.ts';
import type { ReportOptions } from './report-commands.ts';
import type { SampleOption } from './session.ts';

enableCompileCache();

// Each command loads its own code, so that none starts more slowly for the others.
const servers = () => import('./server-commands.ts');
const jobs = () => import('./job-commands.ts');
const reports = () => import('./report-commands.ts');
const configCommands = () => import('./config-commands.ts');

// No short flags, since a Prismic id may start with a hyphen.
const program = new Command('content-api')
  .description('Indexes Prismic pages with previews of the Works they link to, and serves them.')
  .version(VERSION, '--version')
  .helpOption('--help')
  .showHelpAfterError('Run `content-api --help` to see what it takes.');

const command = (name: string, description: string) =>
  program
    .command(name)
    .description(description)
    .option('--sample <dir>', 'use DIR/documents/*.json and DIR/works/*.json as the sources');
const json = () => new Option('--json', 'print JSON');
const jobCommand = (name: string, description: string) =>
  command(name, description)
    .option('--wait', 'show progress, and return when the result is searchable')
    .addOption(json());
const allowDeletes = () =>
  new Option('--allow-deletes', 'confirm a drop of over 20% of pages or Works');

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}

function parseConcurrency(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 64) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 to 64.');
}

command('start', 'run the API and a worker in one process, and begin a full run').action(
  async (options: SampleOption) => (await servers()).runStart(options),
);
command('api', 'run the API (cluster mode)').action(async (options: SampleOption) =>
  (await servers()).runApi(options),
);
command('worker', 'run a worker (cluster mode)').action(async (options: SampleOption) =>
  (await servers()).runWorker(options),
);
command('sandbox', 'serve a stand-in Prismic, a stand-in Catalogue API and the demo site')
  .option('--port <port>', 'the port on 127.0.0.1', parsePort, 3001)
  .action(async (options: SampleOption & { port: number }) =>
    (await servers()).runSandbox(options),
  );

jobCommand('reindex', 'read everything again, or only these documents')
  .argument('[ids...]', 'Prismic ids, or - to read them from standard input')
  .addOption(allowDeletes())
  .allowUnknownOption()
  .action(async (ids: string[], options: JobOptions) => (await jobs()).runReindex(ids, options));
jobCommand('refresh-works', 'read these Works again, and update the pages that cite them')
  .argument('<ids...>', 'Work ids or URLs, or - to read them from standard input')
  .action(async (ids: string[], options: JobOptions) => (await jobs()).refreshWorks(ids, options));
jobCommand('rebuild', 'build a new index beside the live one, and swap them')
  .addOption(allowDeletes())
  .action(async (options: JobOptions) => (await jobs()).runRebuild(options));
jobCommand('retry', 'try the failed items again, and resume a paused queue').action(
  async (options: JobOptions) => (await jobs()).runRetry(options),
);
jobCommand('verify', 'name what differs from the sources, and write nothing').action(
  async (options: JobOptions) => (await jobs()).runVerify(options),
);

command('status', 'say whether all is well and what to do if not, with counts, queues and workers')
  .addOption(json())
  .action(async (options: ReportOptions) => (await reports()).runStatus(options));
command('links', 'list the links to deleted, unknown and merged Works')
  .addOption(json().conflicts(['csv', 'html']))
  .addOption(new Option('--csv', 'print CSV for a spreadsheet').conflicts('html'))
  .option('--html', 'print a web page')
  .action(async (options: ReportOptions) => (await reports()).runLinks(options));

program
  .command('compare')
  .description('replay GET requests against two deployments, and report unexplained differences')
  .argument('<reference-url>', 'the base URL of the deployment whose responses are expected')
  .argument('<candidate-url>', 'the base URL of the deployment to check')
  .argument('[file]', 'paths or an access log, or - for standard input (default: generated)')
  .option('--concurrency <count>', 'requests in flight to each deployment', parseConcurrency, 4)
  .addOption(json().conflicts('html'))
  .option('--html', 'print a web page')
  .action(async (...args: [string, string, string | undefined, CompareOptions]) =>
    (await import('./compare-command.ts')).runCompare(...args),
  );

program
  .command('init')
  .description('write a starter configuration file with the Prismic repository’s types')
  .action(async () => (await configCommands()).initConfig());
program
  .command('inspect')
  .description(
    'print what would be indexed for one document, with each Work link, and write nothing',
  )
  .argument('<id>', 'a Prismic id')
  .allowUnknownOption()
  .action(async (id: string) => (await configCommands()).inspectDocument(id));

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  assertNodeIsSupported();
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof OperationalError)) throw error;
  console.error(formatError(error));
  process.exit(1);
}
