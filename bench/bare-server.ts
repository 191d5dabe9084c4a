// The ceiling: node:http alone, sending the API's own bodies from memory.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

const texts = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as [string, string][];
const bodies = new Map(texts.map(([path, text]) => [path, Buffer.from(text)]));

const server = createServer(({ url = '' }, response) => {
  const body = bodies.get(url);
  response.writeHead(body ? 200 : 404, {
    'content-type': 'application/json',
    'content-length': body?.length ?? 0,
  });
  response.end(body);
}).listen(0, '127.0.0.1', () =>
  console.log(`listening at http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
