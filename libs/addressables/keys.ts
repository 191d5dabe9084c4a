import { PRISMIC_ID } from '../prismic/document.ts';

/** The versions of one document that can each have a record. */
export const VARIANT_NAMES = ['audio', 'bsl'] as const;
export type VariantName = (typeof VARIANT_NAMES)[number];

// The first variant is stored under the bare id, so that any read by id is one GET.
const LATER_VARIANTS = new Set<string>(VARIANT_NAMES.slice(1));

export function toKey(prismicId: string, variant?: string): string {
  return variant && LATER_VARIANTS.has(variant) ? `${prismicId}.${variant}` : prismicId;
}

/** Every key that a document could have, whatever its type. The bare id is first. */
export function listKeys(prismicId: string): string[] {
  return [prismicId, ...[...LATER_VARIANTS].map((variant) => toKey(prismicId, variant))];
}

export function getPrismicId(key: string): string {
  const [id = '', variant = '', ...more] = key.split('.');
  return LATER_VARIANTS.has(variant) && more.length === 0 ? id : key;
}

/** `{prismicId}[.{prismicType}[.{variant}]]`, as a website sends it. */
export interface AddressableId {
  key: string;
  suffix?: string;
  variant?: string;
}

export function parseAddressableId(text: string): AddressableId | undefined {
  const [id = '', suffix, variant, ...more] = text.split('.');
  if (!PRISMIC_ID.test(id) || more.length > 0) return undefined;
  if (variant !== undefined && !VARIANT_NAMES.includes(variant as VariantName)) return undefined;
  return { key: toKey(id, variant), suffix, variant };
}

/** True if `id` may identify a document of `prismicType`, which has the declaration `type`. */
export function isIdForType(
  { suffix, variant }: AddressableId,
  prismicType: string,
  type: { alsoAnswersTo?: string; variants?: unknown } = {},
): boolean {
  return (
    [undefined, prismicType, type.alsoAnswersTo].includes(suffix) &&
    (!variant || Boolean(type.variants))
  );
}
