import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import t from 'tap';
import { temporaryDirectory } from '../support/services.js';

t.test('start fails with a clear message on a Node build without Temporal', async (t) => {
  const cliPath = fileURLToPath(import.meta.resolve('#apps/cli/main'));
  const args = ['--no-harmony-temporal', cliPath, 'start'];
  const { exitCode, all } = await execa(process.execPath, args, {
    env: { PORT: '0', DATA_DIR: await temporaryDirectory(t) },
    extendEnv: false,
    reject: false,
    all: true,
    timeout: 30_000,
  });
  t.equal(exitCode, 1);
  t.match(all, /^content-api needs Temporal, .* Use a build from nodejs\.org/);
});
