// The browser script bundles this file, so it imports nothing.

export const PREVIEW_COOKIE = 'io.prismic.preview';

/**
 * Returns the refs in Prismic's cookie, which holds one ref, or JSON with a `preview` ref for each
 * repository, or JSON with only a tracker. A ref is a URL or an opaque string.
 */
export function parsePreviewRefs(documentOrHeaders: { cookie?: string }): string[] {
  try {
    const match = /(^|; *)io\.prismic\.preview=([^;]*)/.exec(documentOrHeaders.cookie ?? '');
    return decodeURIComponent(match?.[2] ?? '').match(/^[^{].*|(?<="preview": *")[^"]+/g) ?? [];
  } catch {
    // The encoding is invalid, or this is a sandboxed frame, which may not read cookies.
    return [];
  }
}
