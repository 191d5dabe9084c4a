// Two catalogues and their sites, neither of which is Wellcome's.
import Fastify from 'fastify';
import { heading, prismicDocument, textSlice } from '#apps/sandbox/sample/fields';

export const AIC_CONFIG_FILE = `${import.meta.dirname}/../../examples/art-institute-of-chicago.config.ts`;

export function createPost(id, title, urls, { type = 'blog_post', lang = 'en-us', uid = id } = {}) {
  const body = [textSlice(urls.map((url) => `[a link](${url})`).join(' '))];
  return { ...prismicDocument({ id, uid, type, data: { title: heading(title), body } }), lang };
}

async function startServer(t, addRoutes) {
  const app = Fastify({ forceCloseConnections: true });
  const requests = [];
  app.addHook('onRequest', async ({ url, headers }) => void requests.push({ url, headers }));
  addRoutes(app);
  t.teardown(() => app.close());
  return { url: await app.listen({ host: '127.0.0.1', port: 0 }), requests };
}

/** A fake of the Art Institute of Chicago's API. */
export async function startAicCatalogue(t) {
  const artworks = new Map(
    [
      {
        id: 27992,
        title: 'A Sunday on La Grande Jatte',
        artist_title: 'Georges Seurat',
        date_display: '1884-86',
        artwork_type_title: 'Painting',
        image_id: 'abc',
      },
      { id: 28560, title: 'The Bedroom', artist_title: null, date_display: null, image_id: null },
    ].map((artwork) => [String(artwork.id), artwork]),
  );
  const config = { iiif_url: 'https://images.example/iiif/2' };
  const server = await startServer(t, (app) => {
    app.get('/artworks', async ({ query: { ids, limit = 12 } }) => ({
      data: ids
        .split(',')
        .flatMap((id) => artworks.get(id) ?? [])
        .slice(0, limit),
      config,
    }));
    app.get('/artworks/:id', async ({ params: { id } }, reply) =>
      artworks.has(id)
        ? { data: artworks.get(id), config }
        : reply.code(404).send({ status: 404, error: 'Not found', detail: 'No such item.' }),
    );
  });
  return { ...server, artworks };
}

export const API_KEY = 'secret-api-key';

/** A catalogue with case-sensitive ids, merges, an API key and no batch endpoint. */
export async function startKeyedCatalogue(t, initialObjects) {
  const objects = new Map(Object.entries(initialObjects));
  const server = await startServer(t, (app) =>
    app.get('/objects/:id', async ({ params: { id }, headers }, reply) => {
      if (headers['x-api-key'] !== API_KEY) return reply.code(401).send({});
      return objects.get(id) ?? reply.code(404).send({});
    }),
  );
  return { ...server, objects };
}

export const KEYED_CONFIG = {
  contentTypes: { blog_post: { label: 'Blog post' } },
  catalogue: {
    workUrl: ['https://museum.example/objects/{id}', 'https://old.example/item?no={id}'],
    batchSize: 1,
    async fetchWorks([id], { apiUrl, fetchJson }) {
      const headers = { 'x-api-key': API_KEY };
      const { status, body } = await fetchJson(`${apiUrl}/objects/${id}`, { headers });
      if (status === 404) return { [id]: { status: 'unknown' } };
      if (status !== 200) throw new Error(`Unexpected status ${status}`);
      return {
        [id]: body.sameAs
          ? { status: 'merged', targetId: body.sameAs }
          : { status: 'found', work: { title: body.name, isOnline: body.isOnline } },
      };
    },
  },
  translations: { fr: { Online: 'En ligne' } },
};
