// The browser script bundles this file, so it imports nothing.

/** How a site's Work links look. It is plain data, so that the API can send it to browsers. */
export interface WorkLinkRules {
  /** A Work's URL, with `{id}`. */
  url: string;
  /** The accepted URL forms. `pattern` matches the path and query, and its group 1 is the id. */
  forms: { host: string; pattern: string }[];
  /** The source and flags of a regular expression that matches a whole id. */
  idPattern: [source: string, flags: string];
  /** Completes "A Work id is", for editors. */
  idDescription?: string;
  /** Ids are case-insensitive, and are converted to lower case. */
  lowerCaseIds?: boolean;
}

/** A link to a Work's page. It has no `id` if the text in the id's position is not valid. */
export interface WorkLink {
  id?: string;
}

/** Matches the host and path of an Outlook or Google redirect wrapper. */
const WRAPPER = /^([^/]*\.)?(safelinks\.protection\.outlook\.com\/|google\.com\/url$)/;
// A link forwarded by email gains one wrapper for each mailbox.
const MAX_WRAPPER_DEPTH = 5;

/** Removes surrounding whitespace, and invisible format characters such as U+200B. */
const cleanText = (text: string) => text.replace(/\p{Cf}/gu, '').trim();
export const escapeRegExp = (text: string): string => text.replace(/[^\w/]/g, '\\$&');

/** Moves every URL form to each of `hosts`, which are in lower case. */
export function replaceHosts(rules: WorkLinkRules, hosts: string[]): WorkLinkRules {
  return {
    ...rules,
    url: rules.url.replace(/\/\/[^/]*/, `//${hosts[0]}`),
    forms: rules.forms.flatMap((form) => hosts.map((host) => ({ ...form, host }))),
  };
}

export function parseWorkId(text: string, rules: WorkLinkRules): string | undefined {
  const id = rules.lowerCaseIds ? cleanText(text).toLowerCase() : cleanText(text);
  return new RegExp(...rules.idPattern).test(id) ? id : undefined;
}

/** Returns the link inside any redirect wrappers, as text and as a URL. */
function unwrapLink(text: string, rules: WorkLinkRules, depth = 0): [string, URL | undefined] {
  const url = toUrl(text, rules);
  const target =
    url &&
    WRAPPER.test(url.hostname + url.pathname) &&
    (url.searchParams.get('url') || url.searchParams.get('q'));
  return target && depth < MAX_WRAPPER_DEPTH ? unwrapLink(target, rules, depth + 1) : [text, url];
}

/** Returns the match of the first of the site's URL forms that `text` has. */
function matchLink(text: string, rules: WorkLinkRules): RegExpExecArray | undefined {
  const [, url] = unwrapLink(text, rules);
  for (const { host, pattern } of rules.forms) {
    const isOnHost = url && `.${url.hostname}`.endsWith(`.${host}`);
    const match = isOnHost && new RegExp(pattern, 'i').exec(url.pathname + url.search);
    if (match) return match;
  }
}

/** Reads a URL as editors write it. A host includes its subdomains. */
export function parseWorkLink(text: string, rules: WorkLinkRules): WorkLink | undefined {
  const encodedId = matchLink(text, rules)?.[1];
  if (!encodedId) return undefined;
  try {
    const id = parseWorkId(decodeURIComponent(encodedId), rules);
    return id ? { id } : {};
  } catch {
    // Malformed percent-encoding.
    return {};
  }
}

/** Points a Work link or a bare Work id at `workId`. Drops redirect wrappers, which are signed. */
export function replaceWorkId(text: string, workId: string, rules: WorkLinkRules): string {
  const [matched = '', oldId] = matchLink(text, rules) ?? [];
  if (!oldId) return workId;
  const link = cleanText(unwrapLink(text, rules)[0]);
  const prefix = matched.slice(0, matched.lastIndexOf(oldId));
  const idPattern = new RegExp(`(?<=${escapeRegExp(prefix)})(?:${escapeRegExp(oldId)}|[^/?#&]+)`);
  return link.replace(idPattern, encodeURIComponent(workId));
}

/** Reads a Work's URL or a bare Work id. */
export function parseWorkReference(text: string, rules: WorkLinkRules): string | undefined {
  return (parseWorkLink(text, rules) ?? { id: parseWorkId(text, rules) }).id;
}

export function getWorkUrl(workId: string, { url }: WorkLinkRules): string {
  return url.replace('{id}', encodeURIComponent(workId));
}

/** Returns the URL that a link leads to, if it is http or https. A relative link is on the site. */
export function toUrl(text: string, rules: WorkLinkRules): URL | undefined {
  // An editor that adds a scheme to a relative link leaves three slashes. A host name has a dot.
  const written = cleanText(text).replace(/^https?:\/\/(?=\/[^/.]+[/?])/i, '');
  const lacksScheme = !/^(\/|[a-z][a-z0-9+-]*:)/i.test(written);
  try {
    const url = new URL(lacksScheme ? `//${written}` : written, rules.url);
    return /^https?:$/.test(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}
