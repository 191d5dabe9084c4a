export type Fields = Record<string, unknown>;

/** A Prismic document. Editors leave fields missing, null or empty, so `data` stays unknown. */
export interface PrismicDocument {
  id: string;
  uid?: string | null;
  type: string;
  tags?: string[];
  lang?: string;
  first_publication_date: string;
  last_publication_date: string;
  data: Fields;
}

export const PRISMIC_ID = /^[\w-]{1,64}$/;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The fields of an object; none for anything else. */
export function toFields(value: unknown): Fields {
  return isFields(value) ? value : {};
}

/** The items of a group, slice zone or rich text. */
export function toItems(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : [];
}

/** The trimmed text of a rich text or plain text field; undefined when it is empty. */
export function toText(value: unknown): string | undefined {
  const text =
    typeof value === 'string'
      ? value
      : toItems(value)
          .flatMap((block) => (typeof block.text === 'string' && block.text ? [block.text] : []))
          .join(' ');
  return text.trim() || undefined;
}

/** A timestamp field in epoch milliseconds; undefined when it is empty or no date. */
export function parseTime(value: unknown): number | undefined {
  const time = typeof value === 'string' ? Date.parse(value) : NaN;
  return Number.isNaN(time) ? undefined : time;
}

/** A timestamp field as Prismic spells it. */
export function toTimestamp(value: unknown): string | undefined {
  return parseTime(value) === undefined ? undefined : (value as string);
}
