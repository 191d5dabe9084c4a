import { sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { sumBy } from 'es-toolkit';
import selfsigned from 'selfsigned';
import t from 'tap';
import { workId } from '../support/content.js';
import { testBothModes } from '../support/services.js';
import { ADMIN_TOKEN, startSite, WEBHOOK_SECRET } from '../support/site.js';

const NO_WORKERS = { workers: 0, isIndexed: false };
const waiting = async (site) =>
  sumBy(Object.values(await site.backend.queue.getDepths()), (depth) => depth.waiting);
const bearer = (token) => ({ authorization: `Bearer ${token}` });

testBothModes(t, 'a webhook queues one job for each id', async (t, mode) => {
  const site = await startSite(t, { mode, ...NO_WORKERS });
  t.strictSame((await site.notifyDocuments('a', '-b', 'a')).body, { queued: 2 });
  t.equal(
    (
      await site.notifyWorks(
        'a2239muq',
        'A2239MUQ',
        'https://wellcomecollection.org/works/a2239muq/items',
      )
    ).status,
    200,
  );
  await site.notifyDocuments('a');
  for (const event of [
    { type: 'test-trigger' },
    { type: 'api-update', documents: [], releases: { addition: [{ id: 'r' }] } },
  ]) {
    t.equal(
      (await site.post('/webhooks/prismic', { ...event, secret: WEBHOOK_SECRET })).status,
      200,
    );
  }
  t.equal(await waiting(site), 4);
  t.strictSame((await site.notifyWorks(...[...Array(10_000).keys()].map(workId))).body, {
    queued: 10_000,
  });
});

t.test('wrong credentials and bad bodies queue nothing', async (t) => {
  const site = await startSite(t, NO_WORKERS);
  for (const secret of [undefined, null, '', 'wrong', [WEBHOOK_SECRET], ADMIN_TOKEN]) {
    t.equal((await site.post('/webhooks/prismic', { secret, documents: ['a'] })).status, 401);
  }
  for (const headers of [
    {},
    bearer('wrong'),
    bearer(WEBHOOK_SECRET),
    { authorization: ADMIN_TOKEN },
  ]) {
    t.equal((await site.post('/webhooks/works', { ids: ['a2239muq'] }, headers)).status, 401);
  }

  const send = (body) =>
    site.request('/webhooks/works', { method: 'POST', headers: bearer(ADMIN_TOKEN), body });
  const refusals = [
    [send('{"ids": ['), 400, /not valid JSON/],
    [send(''), 400, /body/],
    [send('{}'), 400, /ids/],
    [send(JSON.stringify({ ids: ['a'.repeat(1_100_000)] })), 413, /over the limit/],
    [site.notifyWorks('a2239muq', 'nope'), 400, /^ids .*"nope"/],
    [site.notifyWorks(...Array(10_001).fill('a2239muq')), 400, /^ids .*10000/],
    [site.notifyDocuments('a', 'b")]]'), 400, /^documents holds "b\\"\)]]"/],
    [site.notifyWorks('a2239muq', {}), 400, /^ids holds object/],
    [site.notifyDocuments(...Array(10_001).fill('a')), 400, /^documents .*10000/],
  ];
  for (const [response, httpStatus, description] of refusals)
    t.match((await response).body, { httpStatus, description });
  t.equal(await waiting(site), 0);
});

t.test('a door with no credential set is shut', async (t) => {
  const site = await startSite(t, {
    ...NO_WORKERS,
    env: { ADMIN_TOKEN: '', PRISMIC_WEBHOOK_SECRET: '' },
  });
  for (const secret of [undefined, null, '', 'undefined']) {
    t.equal((await site.post('/webhooks/prismic', { secret, documents: ['a'] })).status, 401);
    t.equal(
      (await site.post('/webhooks/works', { ids: ['a2239muq'] }, bearer(secret))).status,
      401,
    );
  }
});

t.test('SNS', async (t) => {
  const TOPIC = 'arn:aws:sns:eu-west-1:123456789012:works';
  const SNS = 'https://sns.eu-west-1.amazonaws.com';
  const CERTIFICATE = `/SimpleNotificationService-${'a'.repeat(32)}.pem`;
  const makeKeys = () => selfsigned.generate([{ name: 'commonName', value: 'sns.test' }]);
  const [keys, otherKeys] = await Promise.all([makeKeys(), makeKeys()]);

  // Every address that the product asks for is sent to this stand-in instead.
  const asked = [];
  let status = 200;
  const standIn = createServer((_request, response) => response.writeHead(status).end(keys.cert));
  await once(standIn.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => void standIn.close().closeAllConnections());
  const fetchFromSns = (url, options) => {
    asked.push(url);
    return fetch(`http://127.0.0.1:${standIn.address().port}`, options);
  };
  const site = await startSite(t, { ...NO_WORKERS, env: { SNS_TOPIC_ARNS: TOPIC }, fetchFromSns });

  function deliver(fields, { key = keys.private, SignatureVersion = '1', ...unsigned } = {}) {
    const signed = {
      Type: 'Notification',
      MessageId: 'm',
      Timestamp: '2027-01-01T00:00:00.000Z',
      TopicArn: TOPIC,
      ...fields,
    };
    const text = Object.keys(signed)
      .sort()
      .map((name) => `${name}\n${signed[name]}\n`)
      .join('');
    const Signature = sign(
      SignatureVersion === '1' ? 'sha1' : 'sha256',
      Buffer.from(text),
      key,
    ).toString('base64');
    const body = {
      ...signed,
      SignatureVersion,
      Signature,
      SigningCertURL: SNS + CERTIFICATE,
      ...unsigned,
    };
    return site.post('/webhooks/sns', body, { 'content-type': 'text/plain; charset=UTF-8' });
  }
  const Message = workId(1);
  const confirmation = (SubscribeURL, Type = 'SubscriptionConfirmation') => ({
    Type,
    Message: 'Hello',
    Token: 't',
    SubscribeURL,
  });

  await t.test('a delivery from elsewhere is refused before any call', async (t) => {
    for (const SigningCertURL of [
      `http://sns.eu-west-1.amazonaws.com${CERTIFICATE}`,
      `${SNS}.example.com${CERTIFICATE}`,
      `https://sns.s3-eu-west-1.amazonaws.com${CERTIFICATE}`,
      `${SNS}:8443${CERTIFICATE}`,
      `${SNS}/other.pem`,
    ]) {
      t.equal((await deliver({ Message }, { SigningCertURL })).status, 401, SigningCertURL);
    }
    t.equal((await deliver({ Message, TopicArn: `${TOPIC}2` })).status, 401);
    t.equal((await deliver({ Message }, { SignatureVersion: '3' })).status, 401);
    t.match((await site.post('/webhooks/sns', { id: Message })).body, {
      httpStatus: 401,
      description: /raw/,
    });
    t.strictSame(asked, []);
  });

  await t.test('a certificate that cannot be fetched is a 503, so that SNS retries', async (t) => {
    status = 500;
    t.equal((await deliver({ Message })).status, 503);
    status = 200;
  });

  await t.test('a wrong signature queues nothing', async (t) => {
    t.equal((await deliver({ Message }, { key: otherKeys.private })).status, 401);
    t.equal((await deliver({ Message }, { Message: workId(2) })).status, 401);
    t.equal(await waiting(site), 0);
  });

  await t.test('both signature versions and each form of message are taken', async (t) => {
    asked.length = 0;
    await deliver({ Message });
    await deliver({ Message: '12345e78', Subject: 'Changed' }, { SignatureVersion: '2' });
    await deliver({ Message: JSON.stringify({ id: workId(2) }) }, { Subject: null });
    await deliver({ Message: JSON.stringify({ ids: [workId(2), workId(3)] }) });
    t.equal(await waiting(site), 5);
    t.strictSame(asked, [], 'the certificate is kept');
    for (const Message of ['hello', '{', '{"other":1}'])
      t.match((await deliver({ Message })).body, { httpStatus: 400, description: /^Message/ });
  });

  await t.test('a subscription is confirmed only with SNS itself', async (t) => {
    const url = `${SNS}/?Action=ConfirmSubscription&Token=t`;
    t.equal((await deliver(confirmation('https://example.com/'))).status, 401);
    t.equal((await deliver(confirmation(url), { key: otherKeys.private })).status, 401);
    t.equal((await deliver(confirmation(url, 'UnsubscribeConfirmation'))).status, 200);
    t.strictSame(asked, []);
    t.equal((await deliver(confirmation(url))).status, 200);
    t.strictSame(asked, [url]);
  });
});
