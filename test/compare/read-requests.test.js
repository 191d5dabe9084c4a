import t from 'tap';
import { readRequests } from '#apps/cli/compare/read-requests';

const PATH = '/articles?pageSize=4';
const COMMON = `::1 - - [10/Oct/2026:13:55:36 +0000] "GET ${PATH} HTTP/1.1" 200 5120`;

t.test('readRequests extracts the path from every supported line format', async (t) => {
  const lines = {
    path: PATH,
    'public path': `/content/v0${PATH}`,
    'no leading slash': PATH.slice(1),
    'quoted, with a BOM': `\uFEFF"${PATH}" `,
    URL: `https://api.example.org/content/v0${PATH}#top`,
    'dot segments': `/content/v0/../../..${PATH}`,
    'morgan combined': `${COMMON} "https://example.org/all" "Mozilla/5.0 {x}"`,
    'morgan common': COMMON,
    'morgan short': `10:15:02.113 HTTP - 127.0.0.1 - GET ${PATH} HTTP/1.1 200 5120 - 12.3 ms`,
    'morgan dev': `\x1b[0mGET ${PATH} \x1b[32m200\x1b[0m 12.3 ms - 5120\x1b[0m`,
    'morgan tiny': `GET ${PATH} 200 5120 - 12.3 ms`,
    'morgan in a CSV export': `2026-10-10,"GET ${PATH}",api`,
    'morgan in a JSON export': JSON.stringify({ timestamp: 1, message: COMMON }),
    ACCESS_LOG: `api-1  | ${JSON.stringify({ level: 'info', method: 'GET', url: PATH })}`,
  };
  for (const [format, line] of Object.entries(lines))
    t.strictSame((await readRequests([line])).paths, [PATH], format);
  t.strictSame((await readRequests(['/all?query=two wörds'])).paths, [
    '/all?query=two%20w%C3%B6rds',
  ]);
});

t.test('readRequests removes duplicates and counts the lines that it skips', async (t) => {
  const lines = [
    '# A comment',
    PATH,
    '// Another comment',
    `GET /content/v0${PATH} 200`,
    'POST /webhooks/prismic 200',
    'GET /content/v0/preview/a?ref=secret 200',
    'Server started',
    '/all?query=caf\uFFFD',
  ];
  t.strictSame(await readRequests(lines), {
    paths: [PATH],
    skippedCount: 2,
    unrecognizedLineNumbers: [7, 8],
  });
});

t.test('readRequests rejects input with no request, and binary input', async (t) => {
  await t.rejects(readRequests(['Server started']), { message: /has no GET request/ });
  await t.rejects(readRequests([PATH, '/\0a\0']), { message: /^Line 2 .* not UTF-8/ });
});
