import { createServer } from 'node:net';
import getPort from 'get-port';
import t from 'tap';
import { startCommand } from '../support/processes.js';
import { createStorage } from '../support/services.js';

const host = '127.0.0.1';

async function findPortWithFreeNext() {
  const port = await getPort({ host });
  return (await getPort({ host, port: port + 1 })) === port + 1 ? port : findPortWithFreeNext();
}

t.test('the demo is on the port after the API’s, or elsewhere if that is taken', async (t) => {
  const port = await findPortWithFreeNext();
  async function startAndStop() {
    const env = { ...(await createStorage(t, 'embedded')), PORT: String(port) };
    const server = await startCommand(t, ['start'], env, /Demo site +(http:\S+)\s/);
    t.equal((await fetch(`${server.url}works`)).status, 200);
    await server.stop('SIGKILL');
    return Number(new URL(server.url).port);
  }
  t.equal(await startAndStop(), port + 1);

  const other = createServer().listen(port + 1, host);
  t.teardown(() => other.close());
  t.not(await startAndStop(), port + 1);
});
