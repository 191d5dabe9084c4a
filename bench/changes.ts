// Changes the sources, and times each change from just before its webhook until the API shows it.
import assert from 'node:assert/strict';
import pWaitFor from 'p-wait-for';
import { heading, prismicDocument, textSlice, workUrl } from '../apps/sandbox/sample/fields.ts';
import type { Addressable } from '../libs/addressables/addressable.ts';
import type { Sources } from './sources.ts';

export interface Changes {
  read: <Body>(path: string) => Promise<Body>;
  /** Returns the seconds until `isShown`. */
  change: (
    method: string,
    path: string,
    body?: object,
    isShown?: () => Promise<boolean>,
  ) => Promise<number>;
  /** A new page with a new Work, and three timed steps to take in order. */
  newPage: () => Promise<Record<'publish' | 'retitleWork' | 'unpublish', () => Promise<number>>>;
}

let serial = 10_000_000;

export function changesTo(origin: string, sources: Sources): Changes {
  const read: Changes['read'] = async (path) =>
    (await fetch(`${origin}/content/v0/${path}`)).json() as never;

  const change: Changes['change'] = async (method, path, body, isShown) => {
    const startedAt = performance.now();
    const headers = body && { 'content-type': 'application/json' };
    const response = await fetch(`${sources.url}/sandbox/${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    assert.deepEqual(await response.json(), { delivered: true });
    if (isShown) await pWaitFor(isShown, { interval: 20, timeout: 60_000 });
    return (performance.now() - startedAt) / 1000;
  };

  async function newPage() {
    const id = String(++serial);
    const page = () => read<Partial<Addressable> & { httpStatus?: number }>(`all/${id}`);
    const shows = (title: string) => async () => (await page()).linkedWorks?.[0]?.title === title;
    await change('PUT', `works/${id}`, { title: 'First' });
    const data = { title: heading('News'), body: [textSlice(`[A Work](${workUrl(id)})`)] };
    const document = prismicDocument({ id, type: 'articles', data });
    return {
      publish: () => change('PUT', `documents/${id}`, document, shows('First')),
      retitleWork: () => change('PUT', `works/${id}`, { title: 'Second' }, shows('Second')),
      unpublish: () =>
        change(
          'DELETE',
          `documents/${id}`,
          undefined,
          async () => (await page()).httpStatus === 404,
        ),
    };
  }
  return { read, change, newPage };
}
