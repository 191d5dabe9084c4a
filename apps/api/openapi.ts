import swagger from '@fastify/swagger';
import { mapValues, once } from 'es-toolkit';
import type { FastifyInstance } from 'fastify';
import type { Settings } from '../../libs/config/settings.ts';
import { ErrorBody } from '../../libs/http/error-body.ts';
import { createPreviewSchema } from '../../libs/preview/fetch-preview.ts';
import { VERSION } from '../../libs/version.ts';
import { createResultListSchema } from './list-schemas.ts';
import { sendPublic, toPublicBody } from './public-response.ts';
import { serveSwaggerUi } from './swagger-ui.ts';

type NamedSchemas = Record<string, object>;

function findTitledSchemas(value: unknown): [title: string, schema: object][] {
  if (typeof value !== 'object' || value === null) return [];
  const inner = Object.values(value).flatMap(findTitledSchemas);
  return 'title' in value && typeof value.title === 'string'
    ? [[value.title, value], ...inner]
    : inner;
}

const securitySchemes = {
  adminToken: { type: 'http', scheme: 'bearer', description: 'The value of `ADMIN_TOKEN`.' },
} as const;

/** Replaces each named schema within `root` by a `$ref`, so that a generated client has one type. */
function withReferences(root: object, named: NamedSchemas): object {
  const json = JSON.stringify(root, (key, value: { title?: unknown } | null) =>
    key !== '' && isNamedSchema(value, named) ? { $ref: `${String(value?.title)}#` } : value,
  );
  return JSON.parse(json) as object;
}

function isNamedSchema(value: { title?: unknown } | null, named: NamedSchemas): boolean {
  return typeof value?.title === 'string' && Object.hasOwn(named, value.title);
}

interface ResponseSchema {
  title?: string;
  description?: string;
  'x-response-description'?: string;
  examples?: unknown[];
}

/** Moves the description and example beside the `$ref`, where @fastify/swagger reads them. */
function toResponse(schema: ResponseSchema, named: NamedSchemas): object {
  if (!isNamedSchema(schema, named)) return withReferences(schema, named);
  const body = { schema: { $ref: `${schema.title}#` }, example: schema.examples?.[0] };
  return {
    description: schema['x-response-description'] ?? schema.description,
    content: { 'application/json': body },
  };
}

/** Register it before the routes that it describes. */
export async function serveOpenApi(app: FastifyInstance, settings: Settings): Promise<void> {
  const { site } = settings;
  const named = Object.fromEntries(
    findTitledSchemas([
      site.collections.map(createResultListSchema),
      createPreviewSchema(site),
      ErrorBody,
    ]),
  );
  for (const [$id, schema] of Object.entries(named))
    app.addSchema({ $id, ...withReferences(schema, named) });
  app.addHook('onRoute', (route) => {
    const responses = route.schema?.response as Record<string, ResponseSchema> | undefined;
    if (responses)
      route.schema = {
        ...route.schema,
        response: mapValues(responses, (schema) => toResponse(schema, named)),
      };
  });
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      servers: [{ url: settings.publicUrl ?? '/' }],
      // Routes are public unless they declare a security scheme.
      security: [],
      components: { securitySchemes },
      info: {
        title: 'Content API',
        version: VERSION,
        description:
          'Pages written in Prismic, with previews of the catalogue Works that they link to.',
      },
    },
    convertConstToEnum: false,
    refResolver: { buildLocalReference: ({ $id }) => $id as string },
  });
  await app.register((docs) => serveSwaggerUi(docs, settings));

  const spec = once(() => toPublicBody(JSON.stringify(app.swagger())));
  app.get('/content/v0/openapi.json', { schema: { hide: true } }, (request, reply) =>
    sendPublic(request, reply, spec()),
  );
}
