/** Fields that every record has. Any other field is one that the list's collection declares. */
export const COMMON_FIELDS = ['type', 'lang', 'linkedWorks', 'publicationTime'];

/** Bounds that one span must meet together, in epoch milliseconds. */
export interface Window {
  startsBefore?: number;
  endsAfter?: number;
  endsBy?: number;
}

/** A test of one record. It is plain data, which each store compiles in one place. */
export type Predicate =
  | { is: 'anyOf'; field: string; values: string[] }
  | { is: 'range'; field: 'publicationTime'; from?: number; before?: number }
  | { is: 'overlap'; field: string; window: Window }
  /** It is an Addressable that has not been delisted. */
  | { is: 'listed' }
  | { is: 'not'; of: Predicate }
  | { is: 'all'; of: Predicate[] };

export const anyOf = (field: string, values: string[]): Predicate => ({
  is: 'anyOf',
  field,
  values,
});

export const not = (of: Predicate): Predicate => ({ is: 'not', of });

/** With no parts, every record passes. */
export const all = (...of: Predicate[]): Predicate => ({
  is: 'all',
  of: of.flatMap((part) => (part.is === 'all' ? part.of : part)),
});

export const isAlways = (predicate: Predicate): boolean =>
  predicate.is === 'all' && predicate.of.length === 0;
