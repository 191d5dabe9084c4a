import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** An address in front of a test's own Redis, as a managed one has. */
export async function startProxy(t, url) {
  const pairs = new Set();
  const proxy = {
    /** Where new connections go. With none, they are refused. */
    target: url,
    /** Open connections stay open, and carry nothing more. */
    silence: () => pairs.forEach((pair) => pair.forEach((socket) => socket.unpipe())),
    cut: () => pairs.forEach((pair) => pair.forEach((socket) => socket.destroy())),
  };
  const server = createServer((client) => {
    if (!proxy.target) return client.destroy();
    const { hostname, port } = new URL(proxy.target);
    const pair = [client, connect(Number(port), hostname)];
    pairs.add(pair);
    pair.forEach((socket, n) =>
      socket
        .on('error', () => {})
        .on('close', () => pair[1 - n].destroy())
        .pipe(pair[1 - n]),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => (server.close(), proxy.cut()));
  return Object.assign(proxy, { url: `redis://127.0.0.1:${server.address().port}` });
}
