import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Type } from 'typebox';
import {
  isIdForType,
  parseAddressableId,
  type AddressableId,
} from '../../../libs/addressables/keys.ts';
import type { Collection, ListParams } from '../../../libs/collections/collection.ts';
import { listensEverywhere } from '../../../libs/config/address.ts';
import type { Settings } from '../../../libs/config/settings.ts';
import { LIMITS } from '../../../libs/limits.ts';
import { getClientAddress } from '../client-address.ts';
import type { Document } from '../documents.ts';
import { describeErrors, describeUnavailable } from '../error-responses.ts';
import { HttpError, quoteValue } from '../errors.ts';
import { assertWithinWindow, parseListParams } from '../list-params.ts';
import { createParamsSchema, createResultListSchema } from '../list-schemas.ts';
import { sendPublic } from '../public-response.ts';
import type { Cached } from '../read-cache.ts';
import type { Reads } from '../reads.ts';

const getPath = ({ name }: Collection) => `/content/v0/${name}`;

const formatUnknownId = (id: string) => `No content has the id ${quoteValue(id)}.`;

const STORE_UNAVAILABLE = describeUnavailable(
  'The store is unavailable or overloaded, and the response is not cached.',
);
const NOT_FOUND = {
  when: 'Nothing of this kind is published with that id.',
  example: formatUnknownId('nothing'),
};
const describeInvalidParameter = ({ isWhole }: Collection) => ({
  when: 'A parameter has a value that it does not take, or is past its limit.',
  example: isWhole
    ? `id must NOT have more than ${LIMITS.valuesPerFilter} items.`
    : 'pageSize must be a whole number, not "ten".',
});

const TOO_MANY_REQUESTS = {
  when: 'This client has too many requests pending. Try again after `Retry-After` seconds.',
  example: `This client already has ${LIMITS.pendingListsPerClient} lists pending.`,
};

export function serveCollections(app: FastifyInstance, reads: Reads, settings: Settings): void {
  // A Host header is the caller's own text, so it is used only when nothing else names this server.
  let ownUrl = settings.publicUrl;
  function getRootUrl({ protocol, host }: FastifyRequest): string {
    if (!listensEverywhere(settings) && app.server.listening) ownUrl ??= app.listeningOrigin;
    return ownUrl ?? `${protocol}://${host}`;
  }

  /** A type that only another collection has, such as a venue, is not an Addressable. */
  function isServed({ content }: Collection, id: AddressableId, prismicType: string): boolean {
    const type = settings.site.contentTypes.get(prismicType);
    return Boolean(content ?? type) && isIdForType(id, prismicType, type);
  }

  function serveById(collection: Collection): void {
    if (!collection.byId) return;
    const { summary, description, example } = collection.byId;
    app.withTypeProvider<TypeBoxTypeProvider>().get(
      `${getPath(collection)}/:id`,
      {
        schema: {
          operationId: `get${collection.schema.title}`,
          summary,
          tags: ['Content'],
          params: Type.Object({ id: Type.String({ description, examples: [example] }) }),
          response: {
            200: { ...collection.schema, 'x-response-description': 'Its published version.' },
            ...describeErrors({ 404: NOT_FOUND, 503: STORE_UNAVAILABLE }),
          },
        },
      },
      ({ params }, reply) => {
        const id = parseAddressableId(params.id);
        const sendDocument = ({ value, staleSeconds }: Cached<Document | null>) => {
          if (!id || !value || !isServed(collection, id, value.prismicType))
            throw new HttpError(404, formatUnknownId(params.id));
          sendPublic(reply.request, reply, value, staleSeconds);
        };
        const result = id ? reads.getDocument(collection, id.key) : { value: null };
        return result instanceof Promise ? result.then(sendDocument) : sendDocument(result);
      },
    );
  }

  function serveList(collection: Collection): void {
    const { schema, summary, description } = collection;
    const path = getPath(collection);
    app.get<{ Querystring: ListParams }>(
      path,
      {
        schema: {
          operationId: `list${schema.title}s`,
          summary,
          description,
          tags: ['Content'],
          querystring: createParamsSchema(collection),
          response: {
            200: {
              ...createResultListSchema(collection),
              'x-response-description': 'What matches, which may be nothing.',
            },
            ...describeErrors({
              400: describeInvalidParameter(collection),
              429: TOO_MANY_REQUESTS,
              503: STORE_UNAVAILABLE,
            }),
          },
        },
        preValidation(request, _reply, done) {
          request.query = parseListParams(collection, request.query as never);
          done();
        },
      },
      async (request, reply) => {
        assertWithinWindow(request.query);
        const { value, staleSeconds, total } = await reads.getList(collection, {
          params: request.query,
          routeUrl: getRootUrl(request) + path,
          getClientAddress: () => getClientAddress(request),
          isConnected: () => !request.socket.destroyed,
        });
        request.resultCount = total;
        sendPublic(reply.request, reply, value, staleSeconds);
      },
    );
  }

  app.addHook('onListen', async () => reads.warmUp());
  for (const collection of settings.site.collections) {
    serveById(collection);
    serveList(collection);
  }
}
