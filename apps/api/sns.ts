import { verify, X509Certificate } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { UnavailableError } from '../../libs/errors.ts';
import type { Fields } from '../../libs/prismic/document.ts';
import { HttpError } from './errors.ts';

/** The region's pattern keeps out S3 buckets such as sns.s3-eu-west-1.amazonaws.com. */
const SNS_ORIGIN = /^https:\/\/sns\.[a-z]{2}(-[a-z]+)+-\d+\.amazonaws\.com(\.cn)?$/;
const CERTIFICATE_PATH = /^\/SimpleNotificationService-[a-z0-9]{32}\.pem$/i;
/** SNS retries a 503, so a slow call is given up in time to send one. */
const TIMEOUT_MS = 1500;

const CONFIRMATION = [
  'Message',
  'MessageId',
  'SubscribeURL',
  'Timestamp',
  'Token',
  'TopicArn',
  'Type',
];
const SIGNED_FIELDS = new Map<unknown, string[]>([
  ['Notification', ['Message', 'MessageId', 'Subject', 'Timestamp', 'TopicArn', 'Type']],
  ['SubscriptionConfirmation', CONFIRMATION],
  ['UnsubscribeConfirmation', CONFIRMATION],
]);
const DIGESTS = new Map<unknown, string>([
  ['1', 'sha1'],
  ['2', 'sha256'],
]);

export interface Sns {
  /** Throws a 401 unless SNS signed this for one of our topics. */
  authenticate(delivery: Fields): Promise<void>;
  confirmSubscription(delivery: Fields): Promise<void>;
}

export function createSns(topicArns: string[], fetchFromSns: typeof fetch = fetch): Sns {
  const refusal = (reason: string) =>
    new HttpError(401, `The SNS delivery was refused: ${reason}.`);
  const slots = new PQueue({ concurrency: 16 });

  function snsUrl(delivery: Fields, field: string): URL {
    const value = delivery[field];
    const url = typeof value === 'string' ? URL.parse(value) : null;
    if (url && SNS_ORIGIN.test(url.origin) && !url.username && !url.password) return url;
    throw refusal(`${field} is not an HTTPS address of SNS`);
  }

  async function fetchText(url: string): Promise<string> {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const { status, text } = await slots
      .add(async () => {
        const response = await fetchFromSns(url, { redirect: 'error', signal });
        return { status: response.status, text: await response.text() };
      })
      .catch(() => {
        throw new UnavailableError('SNS could not be reached.');
      });
    if (status === 200) return text;
    if (status === 429 || status >= 500) throw new UnavailableError(`SNS answered ${status}.`);
    throw refusal(`SNS answered ${status} to an address in it`);
  }

  const certificates = new LRUCache<string, X509Certificate>({
    max: 100,
    ignoreFetchAbort: true,
    async fetchMethod(url) {
      const pem = await fetchText(url);
      try {
        return new X509Certificate(pem);
      } catch {
        throw new UnavailableError('SNS sent something other than a certificate.');
      }
    },
  });

  return {
    async authenticate(delivery) {
      const { Type, TopicArn, SignatureVersion, Signature } = delivery;
      const fields = SIGNED_FIELDS.get(Type);
      const digest = DIGESTS.get(SignatureVersion);
      if (!fields || !digest || typeof Signature !== 'string') {
        throw refusal('it is not a signed message (raw message delivery must be off)');
      }
      if (!topicArns.includes(TopicArn as string))
        throw refusal('its topic is not in SNS_TOPIC_ARNS');
      const { origin, pathname } = snsUrl(delivery, 'SigningCertURL');
      if (!CERTIFICATE_PATH.test(pathname))
        throw refusal('SigningCertURL names no SNS certificate');

      const { publicKey, validTo } = await certificates.forceFetch(origin + pathname);
      if (Date.parse(validTo) < Date.now()) throw refusal('its certificate has expired');
      const signed = fields
        .flatMap((name) =>
          typeof delivery[name] === 'string' ? `${name}\n${delivery[name]}\n` : [],
        )
        .join('');
      if (!verify(digest, Buffer.from(signed), publicKey, Buffer.from(Signature, 'base64'))) {
        throw refusal('its signature is wrong');
      }
    },

    async confirmSubscription(delivery) {
      await fetchText(snsUrl(delivery, 'SubscribeURL').href);
    },
  };
}
