/** A ref must fit in Prismic's URL of 2,048 characters, beside the linked fields. */
export const MAX_REF_CHARACTERS = 400;

/**
 * `session` is a preview session's URL in this repository, the only kind that may be sent with our
 * access token. `opaque` is what Prismic's live preview uses. Its grammar is unpublished, so it may
 * be an old master ref or a release's, which with the token would reveal unpublished content.
 */
export type RefKind = 'session' | 'opaque';

/** Returns undefined for an empty or overlong `ref`, and for any other URL than a session's. */
export function classifyRef(ref: string, repository: string): RefKind | undefined {
  if (ref === '' || ref.length > MAX_REF_CHARACTERS) return undefined;
  if (!ref.includes('://')) return 'opaque';
  const prefix = `https://${repository}.prismic.io/previews/`;
  const isSession =
    ref.startsWith(prefix) &&
    /^[\w-]/.test(ref.slice(prefix.length)) &&
    // Rejects what Prismic could parse differently, such as `/../` or a space.
    URL.parse(ref)?.href === ref;
  return isSession ? 'session' : undefined;
}
