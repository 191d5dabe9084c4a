import t from 'tap';
import { runCli } from '../support/processes.js';

t.test('an older Node is refused by name', async (t) => {
  const pretend = `Object.defineProperty(process.versions, 'node', { value: '24.9.0' })`;
  const NODE_OPTIONS = `--import="data:text/javascript,${pretend}"`;
  t.hasStrict(await runCli(['--version'], { NODE_OPTIONS }), {
    exitCode: 1,
    all: 'content-api needs Node 26 or later, not 24.9.0.',
  });
});
