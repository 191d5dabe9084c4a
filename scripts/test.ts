// Runs every test with a real Redis and search server. Given arguments, it runs tap with them.
// With --quick, it runs the embedded half of the quicker files, and starts nothing.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { OperationalError } from '../libs/errors.ts';
import { findTestFiles, runTestFiles } from './run-test-files.ts';
import { startServices, type Services } from './services.ts';

const QUICK_FILES = [
  ...['addressables/records', 'addressables/work-links', 'api/read-cache', 'api/webhooks'],
  ...['collections/clock', 'collections/displays', 'collections/routes', 'config/settings'],
  ...['contracts/queue', 'search/forgiving', 'jobs/lost-pages'],
].map((name) => `test/${name}.test.js`);

const args = process.argv.slice(2);
const isQuick = args[0] === '--quick';
const { TEST_ELASTICSEARCH_URL, TEST_REDIS_URL, CI } = process.env;
if (!TEST_ELASTICSEARCH_URL !== !TEST_REDIS_URL) {
  console.error('Set TEST_ELASTICSEARCH_URL and TEST_REDIS_URL together, or neither.');
  process.exit(1);
}

// A test's server exits before Java's optimising compiler pays off. It keeps G1, because the memory
// circuit breaker counts garbage, and can force a collection before it trips only with G1.
process.env.OPENSEARCH_JAVA_OPTS ??= '-XX:TieredStopAtLevel=1 -XX:-AlwaysPreTouch';

// Each test process would otherwise strip the types from every source file again.
process.env.NODE_COMPILE_CACHE ??= join(tmpdir(), 'node-compile-cache');

let services: Services | undefined;
let skipped: string | undefined;
try {
  if (!TEST_REDIS_URL && !isQuick) services = await startServices();
} catch (error) {
  if (!(error instanceof OperationalError) || CI === 'true') throw error;
  skipped = `The cluster-mode tests were SKIPPED. ${error.message}\nOr name running servers in TEST_ELASTICSEARCH_URL and TEST_REDIS_URL.`;
}

const env = isQuick
  ? { TEST_QUICK: 'true' }
  : services && {
      TEST_ELASTICSEARCH_URL: services.settings.ELASTICSEARCH_URL,
      TEST_REDIS_URL: services.settings.REDIS_URL,
    };

async function runTests(): Promise<boolean> {
  if (isQuick) return runTestFiles(QUICK_FILES, env);
  if (args.length === 0) return runTestFiles(await findTestFiles(), env);
  const options = { preferLocal: true, stdio: 'inherit', reject: false, env } as const;
  return !(await execa('tap', args, options)).failed;
}

// Ctrl-C reaches the tests too. This process stays to remove the services.
process.on('SIGINT', () => {});
const hasPassed = await runTests().finally(() => services?.remove());
if (skipped) console.error(`\n${skipped}`);
process.exitCode = hasPassed ? 0 : 1;
