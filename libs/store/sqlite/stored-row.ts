import { attempt } from 'es-toolkit';
import type { Versioned } from '../store.ts';

/** Invalid JSON, from a manual edit, reads as an empty object, which the indexer then replaces. */
export function parseRow(json: string): unknown {
  return attempt(() => JSON.parse(json) as unknown)[1] ?? {};
}

/** A row that is parsed only where its value is used, so that it can cross threads as text. */
export class StoredRow<Value> implements Versioned<Value> {
  readonly version: string;
  readonly json: string;
  #value?: Value;

  constructor(version: string, json: string) {
    this.version = version;
    this.json = json;
  }

  get value(): Value {
    return (this.#value ??= parseRow(this.json) as Value);
  }
}
