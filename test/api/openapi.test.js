import t from 'tap';
import { startSite, ADMIN_TOKEN, WEBHOOK_SECRET } from '../support/site.js';

const authorization = `Bearer ${ADMIN_TOKEN}`;

t.test('each response is described, and each error example is what the API sends', async (t) => {
  // With no index, every read of the store is an outage.
  const [site, empty] = [await startSite(t), await startSite(t, { workers: 0, isIndexed: false })];
  const { body: spec, text } = await site.request('/content/v0/openapi.json');
  const operations = Object.entries(spec.paths).flatMap(([path, methods]) =>
    Object.values(methods).map((operation) => ({ path, ...operation })),
  );
  const exampleOf = ({ responses }, status) =>
    responses[status].content['application/json'].example;
  const at = (path) => operations.find((operation) => operation.path === path);

  t.notMatch(text, 'Default Response');
  for (const operation of operations) {
    for (const status of Object.keys(operation.responses).filter((status) => status >= 400))
      t.equal(
        exampleOf(operation, status)?.httpStatus,
        Number(status),
        `${operation.path} ${status}`,
      );
  }

  const tooMany = `id=${Array.from({ length: 101 }, (_, n) => `a${n}`)}`;
  const sns = Object.fromEntries(
    Object.entries(
      at('/webhooks/sns').requestBody.content['application/json'].schema.properties,
    ).map(([name, schema]) => [name, (schema.examples ?? schema.enum)[0]]),
  );
  const answers = [
    ['/content/v0/all/{id}', site.request('/content/v0/all/nothing')],
    ['/content/v0/articles', site.request('/content/v0/articles?pageSize=ten')],
    ['/content/v0/venues', site.request(`/content/v0/venues?${tooMany}`)],
    ['/content/v0/events', empty.request('/content/v0/events')],
    ['/management/ready', empty.request('/management/ready')],
    ['/webhooks/prismic', site.post('/webhooks/prismic', {})],
    ['/webhooks/prismic', site.request('/webhooks/prismic', { method: 'POST', body: '{' })],
    ['/webhooks/prismic', site.post('/webhooks/prismic', 'x'.repeat(1024 * 1024))],
    ['/webhooks/works', site.post('/webhooks/works', {})],
    ['/webhooks/works', site.post('/webhooks/works', { ids: ['oops'] }, { authorization })],
    ['/webhooks/sns', site.post('/webhooks/sns', sns)],
  ];
  for (const [path, answer] of answers) {
    const { status, body } = await answer;
    t.strictSame(exampleOf(at(path), status), body, `${path} ${status}`);
  }

  t.match(at('/webhooks/prismic').description, 'PRISMIC_WEBHOOK_SECRET');
  t.match(at('/webhooks/works').description, 'ADMIN_TOKEN');
  t.match(at('/webhooks/sns').description, /signed.*SNS_TOPIC_ARNS/);
  for (const path of [
    'openapi.json',
    'docs/json',
    'docs/yaml',
    'docs/static/swagger-initializer.js',
  ]) {
    const { status, text } = await site.request(`/content/v0/${path}`);
    t.equal(status, 200);
    t.notMatch(text, new RegExp(`${ADMIN_TOKEN}|${WEBHOOK_SECRET}`), `${path} has no real secret`);
  }
});
