import { once } from 'node:events';
import { createServer, request as requestHttp } from 'node:http';
import { createServer as createTlsServer, request as requestHttps } from 'node:https';
import { text } from 'node:stream/consumers';

/**
 * An HTTP proxy in front of the test search server. `intercept({ method, path, query, body })` may
 * return `{ status, body }` to respond in the server's place, or `{ requestBody, mapResponse }`.
 */
export async function startSearchProxy(t, { intercept = () => undefined, tls } = {}) {
  const target = process.env.TEST_ELASTICSEARCH_URL;
  const request = target.startsWith('https') ? requestHttps : requestHttp;
  async function handleRequest(incoming, response) {
    const { method, url } = incoming;
    const [path, query = ''] = url.split('?');
    const received = await text(incoming);
    const action = intercept({ method, path, query, body: received }) || {};
    const { requestBody = received, mapResponse = (json) => json } = action;
    const respond = (status, json) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
    if (action.status) return respond(action.status, action.body);

    const headers = {
      ...incoming.headers,
      host: new URL(target).host,
      'content-length': Buffer.byteLength(requestBody),
    };
    request(target + url, { method, headers }, async (upstream) =>
      respond(upstream.statusCode, mapResponse(JSON.parse((await text(upstream)) || '{}'))),
    ).end(requestBody);
  }
  const server = tls ? createTlsServer(tls, handleRequest) : createServer(handleRequest);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => void server.close().closeAllConnections());
  return `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
}
