import Fastify from 'fastify';
import { startListening } from '../../libs/http/listen.ts';
import { CatalogueConditions, serveCatalogue } from './catalogue-api.ts';
import { Content, type SampleContent } from './content.ts';
import { NOT_FOUND, sendPage } from './demo/layout.ts';
import { serveDemo } from './demo/routes.ts';
import { serveEditor } from './editor-api.ts';
import { createEditor, type ApiTarget, type Editor } from './editor.ts';
import { PrismicConditions, servePrismic } from './prismic-api.ts';
import { draftStory } from './sample/draft-story.ts';
import { serveSampleImages } from './sample/images.ts';
import { sampleContent } from './sample/sample-content.ts';

export interface SandboxOptions {
  port?: number;
  /** Served in place of the built-in sample. */
  content?: SampleContent;
  /** Read at each use, so its `url` can be filled in once the API listens. */
  api?: ApiTarget;
}

export interface Sandbox {
  url: string;
  content: Content;
  editor: Editor;
  prismic: PrismicConditions;
  catalogue: CatalogueConditions;
  close(): Promise<void>;
}

/** The settings that point the product at a sandbox. */
export function sandboxSettings(url: string): Record<string, string> {
  return {
    PRISMIC_REPOSITORY: 'sandbox',
    PRISMIC_ENDPOINT: `${url}/api/v2`,
    CATALOGUE_API_URL: `${url}/catalogue/v2`,
  };
}

/** Prismic, the Catalogue API and the demo site on one loopback port. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { port = 0, api = { url: 'http://127.0.0.1:3000' } } = options;
  const content = new Content();
  const editor = createEditor(content, api);
  const prismic = new PrismicConditions();
  const catalogue = new CatalogueConditions();

  const app = Fastify({
    forceCloseConnections: true,
    routerOptions: { ignoreTrailingSlash: true },
    // An address that cannot be decoded is as unknown as any other.
    frameworkErrors: (_error, _request, reply) => void sendPage(reply, NOT_FOUND, api.url),
  });
  app.register(async (scope) => servePrismic(scope, content, prismic));
  app.register(async (scope) => serveCatalogue(scope, content, catalogue));
  app.register(async (scope) => serveEditor(scope, editor, content));
  app.register(async (scope) => serveSampleImages(scope));
  app.register(async (scope) => serveDemo(scope, { content, editor, api }));

  const url = await startListening(app, { host: '127.0.0.1', port, setting: '--port' });
  content.load(options.content ?? sampleContent(url));
  // Its token is fixed, so that the examples in the docs work.
  if (!options.content) content.saveDraft(draftStory(url), 'sample');
  return { url, content, editor, prismic, catalogue, close: () => app.close() };
}
