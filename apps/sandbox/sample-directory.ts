import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { OperationalError, toError } from '../../libs/errors.ts';
import { toFields } from '../../libs/prismic/document.ts';
import type { SampleContent } from './content.ts';

/** Reads `documents/*.json` and `works/*.json`, one document or Work to a file. */
export async function readSampleDirectory(directory: string): Promise<SampleContent> {
  const dates = ['first_publication_date', 'last_publication_date'];
  return {
    documents: await readAll(join(directory, 'documents'), ['id', 'type', ...dates]),
    works: await readAll(join(directory, 'works'), ['id']),
  };
}

async function readAll<T>(subdirectory: string, required: string[]): Promise<T[]> {
  const names = await readdir(subdirectory).catch(() => {
    throw new OperationalError(
      `Cannot read ${subdirectory}. A sample needs documents/ and works/ subdirectories.`,
    );
  });
  const misnamed = names.find((name) => /\.json\.txt$/i.test(name));
  if (misnamed)
    throw new OperationalError(
      `Cannot use ${join(subdirectory, misnamed)}: its name must end in .json`,
    );
  const items = new Map<unknown, { name: string; item: T }>();
  for (const name of names.filter((file) => /^[^.].*\.json$/i.test(file)).sort()) {
    const path = join(subdirectory, name);
    try {
      const item = toFields(
        JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path))),
      );
      const missing = required.find((field) => typeof item[field] !== 'string');
      if (missing) throw new Error(`it must hold one object, with "${missing}" as text`);
      const twin = items.get(item.id);
      if (twin) throw new Error(`${twin.name} has the same id`);
      items.set(item.id, { name, item: item as T });
    } catch (error) {
      throw new OperationalError(`Cannot use ${path}: ${toError(error).message}`);
    }
  }
  return [...items.values()].map(({ item }) => item);
}
