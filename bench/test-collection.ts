import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { heading, prismicDocument, textSlice } from '../apps/sandbox/sample/fields.ts';
import type { PrismicDocument } from '../libs/prismic/document.ts';
import type { JudgedQuery } from './relevance.ts';

export interface TestCollection {
  documents: PrismicDocument[];
  questions: JudgedQuery[];
  mistyped: JudgedQuery[];
}

/** Reads a directory in the format that docs/benchmark.md gives. Each document becomes an article. */
export function readTestCollection(directory: string): TestCollection {
  const read = <Item>(file: string) =>
    JSON.parse(readFileSync(join(directory, file), 'utf8')) as Item[];
  const toId = (id: number | string) => `Doc${String(id).padStart(13, '0')}`;
  const readQueries = (file: string) =>
    read<{ query: string; relevant: (number | string)[] }>(file).map(({ query, relevant }) => ({
      query,
      relevant: relevant.map(toId),
    }));
  return {
    documents: read<{ id: number | string; title: string; text: string }>('documents.json').map(
      ({ id, title, text }) =>
        prismicDocument({
          id: toId(id),
          type: 'articles',
          data: { title: heading(title), body: [textSlice(text)] },
        }),
    ),
    questions: readQueries('queries.json'),
    mistyped: readQueries('mistyped.json'),
  };
}
