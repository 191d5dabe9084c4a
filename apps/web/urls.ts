/** The URL made absolute, if it is http or https. */
export function toHttpUrl(text: string | undefined): string | undefined {
  try {
    const url = text ? new URL(text, document.baseURI) : undefined;
    return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
  } catch {
    return undefined;
  }
}

/** Replaces each `{name}` in a URL pattern. */
export function fillUrl(pattern: string, values: Record<string, string | undefined>): string {
  return pattern.replace(/{(\w+)}/g, (_, name: string) => encodeURIComponent(values[name] ?? ''));
}
