import { setMaxListeners } from 'node:events';
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import type { FastifyInstance } from 'fastify';
import { Type } from 'typebox';
import { parseAddressableId } from '../../../libs/addressables/keys.ts';
import type { Settings } from '../../../libs/config/settings.ts';
import { PermanentError } from '../../../libs/errors.ts';
import { LIMITS } from '../../../libs/limits.ts';
import { createWorkChecker } from '../../../libs/preview/check-works.ts';
import { createPreviewSchema, fetchPreview } from '../../../libs/preview/fetch-preview.ts';
import { createPreviewRateLimiter } from '../../../libs/preview/rate-limit.ts';
import { classifyRef, MAX_REF_CHARACTERS } from '../../../libs/preview/session-ref.ts';
import { RefRejectedError } from '../../../libs/clients/prismic.ts';
import { createSources } from '../../../libs/clients/sources.ts';
import { getClientAddress } from '../client-address.ts';
import { describeErrors, describeUnavailable } from '../error-responses.ts';
import { HttpError, quoteValue } from '../errors.ts';
import type { Backend } from '../../../libs/backend.ts';
import type { Site } from '../../../libs/config/site.ts';
import { samplePreviewedIds } from '../../../libs/indexing/work-cache.ts';

const PATH = '/content/v0/preview/:id';

const ENDED = 'This preview has ended. Start another from Prismic.';
const OPAQUE_REF_REJECTED =
  'Prismic rejected this live preview’s ref. Save the page, and open its preview in a new tab.';
const NOT_CONFIGURED =
  'Previews need the API to have the workers’ settings for the sources. Set PRISMIC_REPOSITORY, and PRISMIC_ACCESS_TOKEN, PRISMIC_ENDPOINT and CATALOGUE_API_URL if the workers have them.';

const formatInvalidRef = (repository: string) =>
  `ref must be the token of a preview session, which starts https://${repository}.prismic.io/previews/, or an opaque ref, of at most ${MAX_REF_CHARACTERS} characters.`;
const formatRateLimit = (seconds: number) =>
  `Too many previews were asked for. Try again in ${seconds} s.`;

const ERRORS = describeErrors({
  400: {
    when: '`ref` is too long, or is a URL of no preview session in this repository.',
    example: formatInvalidRef('sandbox'),
  },
  404: {
    when: 'The session has ended or has no such page, or Prismic rejected an opaque ref.',
    example: ENDED,
  },
  422: {
    when: 'The page is past a limit, so publishing it would fail too.',
    example: `The document long cannot be indexed. It has over ${LIMITS.linksPerPage} links to Works.`,
  },
  429: {
    when: 'This session, or this client’s unverified refs, exceeded the rate limit. See `Retry-After`.',
    example: formatRateLimit(10),
  },
  503: describeUnavailable('Prismic did not answer, or the API lacks its settings.'),
});

const createSchema = (site: Site) => ({
  operationId: 'getPreview',
  summary: 'One page as it is in a Prismic preview session, with its bad links',
  description:
    'It reads Prismic and the Catalogue at each call, stores nothing, and is `no-store`.',
  tags: ['Content'],
  params: Type.Object({
    id: Type.String({
      description: 'In any form that `/all/{id}` takes.',
      examples: ['aDr4ftEAACIAq7Lm'],
    }),
  }),
  querystring: Type.Object({
    ref: Type.String({
      description:
        'The session’s token: `https://{repo}.prismic.io/previews/…`, or a live preview’s opaque ref.',
      examples: ['https://sandbox.prismic.io/previews/sample'],
    }),
  }),
  response: {
    200: {
      ...createPreviewSchema(site),
      'x-response-description': 'The draft, and its bad links.',
    },
    ...ERRORS,
  },
});

/** A ref opens a draft to anyone who has it, so no message here may quote one. */
export function servePreview(
  app: FastifyInstance,
  { store, queue }: Backend,
  settings: Settings,
): void {
  const { site, timing } = settings;
  const schema = createSchema(site);
  if (!settings.prismic) {
    app.get(PATH, { schema }, () => Promise.reject(new HttpError(503, NOT_CONFIGURED)));
    return;
  }

  const { repository } = settings.prismic;
  const closed = new AbortController();
  setMaxListeners(0, closed.signal);
  app.addHook('onClose', async () => closed.abort());
  const { prismic, catalogue } = createSources(settings, closed.signal, {
    rateLimiter: queue,
    listPreviewedIds: () => samplePreviewedIds(store),
  });
  const { prismic: anonymousPrismic } = createSources(
    { ...settings, prismic: { ...settings.prismic, accessToken: undefined } },
    closed.signal,
  );
  const checkWorks = createWorkChecker(catalogue, store, timing.previewTimeoutMs);
  const rateLimiter = createPreviewRateLimiter(timing.previewBudgetMs);

  async function fetchInSession(id: string, ref: string) {
    try {
      const document = await prismic.fetchDocument(id, ref, 'high');
      rateLimiter.setVerified(ref, true);
      return document;
    } catch (error) {
      // Any other refusal is of our access token, and is no fault of the editor's.
      if (!(error instanceof RefRejectedError && [404, 410].includes(error.status))) throw error;
      rateLimiter.setVerified(ref, false);
      throw new HttpError(404, ENDED);
    }
  }

  /** Anyone can obtain a ref that works here, so success does not raise its rate limit. */
  async function fetchAnonymously(id: string, ref: string) {
    try {
      return await anonymousPrismic.fetchDocument(id, ref, 'high');
    } catch (error) {
      throw error instanceof RefRejectedError ? new HttpError(404, OPAQUE_REF_REJECTED) : error;
    }
  }

  app.withTypeProvider<TypeBoxTypeProvider>().get(PATH, { schema }, async (request, reply) => {
    const { params, query } = request;
    const ref = query.ref.trim();
    const refKind = classifyRef(ref, repository);
    if (!refKind) throw new HttpError(400, formatInvalidRef(repository));
    const notFound = new HttpError(
      404,
      `This preview has no page with the id ${quoteValue(params.id)}.`,
    );
    const id = parseAddressableId(params.id);
    if (!id) throw notFound;

    const waitSeconds = rateLimiter.consume(ref, getClientAddress(request));
    if (waitSeconds > 0) {
      reply.header('retry-after', waitSeconds);
      throw new HttpError(429, formatRateLimit(waitSeconds));
    }

    // Retries of Prismic can outlast the socket timeout, which applies again to the response.
    reply.raw.on('timeout', () => reply.sent && reply.raw.destroy());
    const fetchDocument = (documentId: string) =>
      (refKind === 'session' ? fetchInSession : fetchAnonymously)(documentId, ref);
    const preview = await fetchPreview({ fetchDocument, checkWorks, site }, id).catch(
      (error: unknown) => {
        throw error instanceof PermanentError ? new HttpError(422, error.message) : error;
      },
    );
    if (!preview) throw notFound;
    // The schema's serializer would compile a validator for each member of the union.
    return reply
      .header('cache-control', 'no-store')
      .type('application/json; charset=utf-8')
      .serializer(JSON.stringify)
      .send(preview);
  });
}
