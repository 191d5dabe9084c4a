import { isPlainObject } from 'es-toolkit';
import * as commonErrors from '../../../errors.ts';
import * as store from '../../store.ts';
import * as sqliteErrors from '../errors.ts';
import { parseRow, StoredRow } from '../stored-row.ts';

/** A message between threads keeps no class, so each error that these modules export is named. */
const ERROR_PROTOTYPES = new Map<string, object>(
  Object.entries({ ...commonErrors, ...store, ...sqliteErrors }).flatMap(([name, exported]) => {
    const { prototype } = exported as { prototype?: unknown };
    return prototype instanceof Error ? [[name, prototype]] : [];
  }),
);

type Packed =
  | { packed: 'row'; version: string; json: string }
  | { packed: 'json'; json: string }
  | { packed: 'error'; error: Error; fields: object; className: string };

/** For large plain data: parsing text is quicker than cloning the objects. */
export function asJson(value: unknown): Packed {
  return { packed: 'json', json: JSON.stringify(value) };
}

/** In place, since the value was made for this one message, and may be large. */
function mapItems(value: unknown, map: (item: unknown) => unknown): unknown {
  if (Array.isArray(value)) value.forEach((item, n) => (value[n] = map(item)));
  else if (isPlainObject(value)) for (const key in value) value[key] = map(value[key]);
  return value;
}

/** Serializes a value for `postMessage`. */
export function serializeValue(value: unknown): unknown {
  if (typeof value !== 'object') return value;
  if (value instanceof StoredRow)
    return { packed: 'row', version: value.version, json: value.json } satisfies Packed;
  if (!(value instanceof Error)) return mapItems(value, serializeValue);

  const [className = ''] =
    [...ERROR_PROTOTYPES].find(([, prototype]) => prototype === Object.getPrototypeOf(value)) ?? [];
  return { packed: 'error', error: value, fields: { ...value }, className } satisfies Packed;
}

export function deserializeValue(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length);

  const item = value as Packed;
  switch (item.packed) {
    case 'row':
      return { version: item.version, value: parseRow(item.json) };
    case 'json':
      return JSON.parse(item.json);
    case 'error': {
      const prototype = ERROR_PROTOTYPES.get(item.className) ?? Error.prototype;
      return Object.setPrototypeOf(Object.assign(item.error, item.fields), prototype);
    }
    default:
      return mapItems(value, deserializeValue);
  }
}
