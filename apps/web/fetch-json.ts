export type ApiResponse<Body> = Partial<Body> & { httpStatus?: number; description?: string };

/** The body, or the API's error. Cards are an enhancement, so any other failure is just empty. */
export async function fetchJson<Body>(element: Element, url: string): Promise<ApiResponse<Body>> {
  try {
    const cache = (element.getAttribute('cache') || 'default') as RequestCache;
    const body = (await (await fetch(url, { cache })).json()) as ApiResponse<Body>;
    // The site's own mistake, such as a `type` that does not exist.
    if (body.httpStatus === 400) console.warn(`<${element.localName}>: ${body.description}`);
    return body;
  } catch {
    return {};
  }
}

/** The records in a list that came over the network; none if it is anything else. */
export function filterObjects<Item>(list: Item[] | undefined): Item[] {
  return Array.isArray(list) ? list.filter((item) => item && typeof item === 'object') : [];
}
