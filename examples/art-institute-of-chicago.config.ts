import { defineConfig, type AdapterContext, type WorkResult } from 'content-api/config';

const FIELDS = 'id,title,artist_title,date_display,artwork_type_title,image_id';

interface Artwork {
  id: number;
  title: string | null;
  artist_title: string | null;
  date_display: string | null;
  artwork_type_title: string | null;
  image_id: string | null;
}

interface Envelope<Data> {
  data: Data;
  config: { iiif_url: string };
  status?: number;
}

function fetchArtworks<Data>(path: string, { apiUrl, fetchJson }: AdapterContext) {
  // The API asks each client to identify itself, with a contact address.
  const headers = { 'AIC-User-Agent': process.env.AIC_USER_AGENT ?? 'content-api' };
  return fetchJson<Envelope<Data> | undefined>(`${apiUrl}/artworks${path}`, { headers });
}

function toFound(artwork: Artwork, iiifUrl: string): WorkResult {
  return {
    status: 'found',
    work: {
      title: artwork.title,
      mainContributor: artwork.artist_title,
      date: artwork.date_display,
      workType: artwork.artwork_type_title,
      thumbnailUrl: artwork.image_id && `${iiifUrl}/${artwork.image_id}/full/200,/0/default.jpg`,
    },
  };
}

/** A batch response omits an unknown id, and only the API's own 404 shows that it does not exist. */
async function fetchOne(id: string, context: AdapterContext): Promise<WorkResult> {
  const { status, body } = await fetchArtworks<Artwork>(`/${id}?fields=${FIELDS}`, context);
  if (status === 200 && body) return toFound(body.data, body.config.iiif_url);
  if (status === 404 && body?.status === 404) return { status: 'unknown' };
  throw new Error(`Unexpected status ${status}`);
}

export default defineConfig({
  contentTypes: {
    blog_post: { label: 'Blog post' },
    exhibition: { label: 'Exhibition', title: 'name', image: 'poster' },
  },
  catalogue: {
    workUrl: 'https://www.artic.edu/artworks/{id}',
    workIdPattern: /^\d+$/,
    exampleWorkId: '27992',
    apiUrl: 'https://api.artic.edu/api/v1',
    batchSize: 100,
    requestsPerMinute: 60,
    async fetchWorks(ids, context) {
      const query = `?ids=${ids.join(',')}&fields=${FIELDS}&limit=100`;
      const { status, body } = await fetchArtworks<Artwork[]>(query, context);
      if (status !== 200 || !body) throw new Error(`Unexpected status ${status}`);
      const found = new Map(
        body.data.map((artwork) => [String(artwork.id), toFound(artwork, body.config.iiif_url)]),
      );
      return Object.fromEntries(
        ids.map((id) => [
          id,
          found.get(id) ?? context.getReusableResult(id) ?? fetchOne(id, context),
        ]),
      );
    },
  },
  timeZone: 'America/Chicago',
});
