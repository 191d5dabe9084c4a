import { readFileSync } from 'node:fs';
import { omit } from 'es-toolkit';
import type { FastifyInstance } from 'fastify';
import { sendPublic, toPublicBody } from '../public-response.ts';
import type { Site } from '../../../libs/config/site.ts';

const readBundle = (name: string) =>
  readFileSync(new URL(name, import.meta.resolve('content-api/linked-works')), 'utf8');

/** Serves the browser script, with the indexer's link rules so that the two agree. */
export function serveScript(app: FastifyInstance, { workLinks, translations }: Site): void {
  // Arguments leave no global behind. apps/web/settings.ts reads them.
  const args = JSON.stringify([omit(workLinks, ['idDescription']), translations]).slice(1, -1);
  const scripts = {
    'linked-works.js': `((WORK_LINKS,TRANSLATIONS)=>{${readBundle('served.js')}})(${args});\n`,
    'link-problems.js': readBundle('link-problems.js'),
  };
  for (const [name, script] of Object.entries(scripts)) {
    const body = toPublicBody(script, 'text/javascript; charset=utf-8');
    app.get(`/content/v0/${name}`, { schema: { hide: true } }, (request, reply) =>
      sendPublic(request, reply, body),
    );
  }
}
