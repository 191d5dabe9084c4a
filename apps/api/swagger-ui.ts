import swaggerUi from '@fastify/swagger-ui';
import set from 'es-toolkit/compat/set';
import type { FastifyInstance } from 'fastify';
import type { Settings } from '../../libs/config/settings.ts';
import { applyCacheHeaders, toPublicBody } from './public-response.ts';

/** Swagger UI itself, in the browser, where `preauthorizeAdmin` runs. */
declare const ui: {
  specSelectors: { specJson(): { get(name: string): string | undefined } };
  preauthorizeApiKey(scheme: string, value: string): void;
};

function preauthorizeAdmin(): void {
  const token = ui.specSelectors.specJson().get('x-admin-token');
  if (token) ui.preauthorizeApiKey('adminToken', token);
}

const SECRET_EXAMPLE = [
  'paths',
  '/webhooks/prismic',
  'post',
  'requestBody',
  'content',
  'application/json',
  'schema',
  'properties',
  'secret',
  'examples',
];

/** Its examples hold only secrets that were made up for the sample, and only on this machine. */
export async function serveSwaggerUi(docs: FastifyInstance, settings: Settings): Promise<void> {
  const isLocal = /^(127\.[\d.]+|::1|localhost)$/.test(settings.host) && !settings.publicUrl;
  const { ADMIN_TOKEN, PRISMIC_WEBHOOK_SECRET } = (isLocal && settings.madeUpSecrets) || {};

  // Its page gets the headers of any public response. Its files come as streams, with their own.
  docs.addHook('onSend', (request, reply, payload, done) => {
    if (typeof payload !== 'string' || reply.statusCode !== 200) return done();
    if (!ADMIN_TOKEN && !PRISMIC_WEBHOOK_SECRET) {
      const isUnchanged = applyCacheHeaders(request, reply, toPublicBody(payload));
      return done(null, isUnchanged ? null : payload);
    }
    // They change at each start, and no other site may read them.
    reply.header('cache-control', 'no-store').removeHeader('access-control-allow-origin');
    done();
  });
  await docs.register(swaggerUi, {
    routePrefix: '/content/v0/docs',
    indexPrefix: URL.parse(settings.publicUrl ?? '')?.pathname.replace(/\/$/, ''),
    theme: { title: 'Content API' },
    uiConfig: { tryItOutEnabled: true, onComplete: preauthorizeAdmin },
    transformSpecification(spec) {
      if (PRISMIC_WEBHOOK_SECRET) set(spec, SECRET_EXAMPLE, [PRISMIC_WEBHOOK_SECRET]);
      return { ...spec, 'x-admin-token': ADMIN_TOKEN };
    },
  });
}
