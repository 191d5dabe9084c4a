import { once } from 'node:events';
import { createServer, request } from 'node:http';

/** A reverse proxy that forwards paths under `prefix` to `gateway.target`, without the prefix. */
export async function startGateway(t, prefix = '/content/v0') {
  const gateway = { target: undefined };
  const server = createServer((incoming, response) => {
    const { method, url, headers } = incoming;
    if (!url.startsWith(`${prefix}/`)) return response.writeHead(404).end();
    const outgoing = request(gateway.target + url.slice(prefix.length), { method, headers });
    outgoing.on('response', (upstream) =>
      upstream.pipe(response.writeHead(upstream.statusCode, upstream.headers)),
    );
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => void server.close().closeAllConnections());
  return Object.assign(gateway, { url: `http://127.0.0.1:${server.address().port}` });
}
