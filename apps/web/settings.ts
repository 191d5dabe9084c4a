import { replaceHosts, type WorkLinkRules } from '../../libs/works/work-link.ts';
import type * as linkProblems from './link-problems.ts';

export type LinkProblemsModule = typeof linkProblems;

/** build.js defines these for the package, and apps/api/routes/script.ts for the served script. */
declare const WORK_LINKS: WorkLinkRules;
declare const TRANSLATIONS: Record<string, Record<string, string>> | undefined;
declare const IS_SERVED: boolean;

// `currentScript` is null in a module, and `import.meta` would not parse in a classic script.
const ownScript = IS_SERVED
  ? ((document.currentScript as HTMLScriptElement | null) ??
    document.querySelector<HTMLScriptElement>('script[src*="/linked-works.js"]'))
  : undefined;

/** The URL of `path` under the element's API: its own, the script's, or else this site's. */
export function getApiUrl(element: Element, path: string): string {
  const root =
    element.getAttribute('api') || (ownScript?.src ? new URL('.', ownScript.src).href : '');
  return `${(root || '/content/v0').replace(/\/$/, '')}/${path}`;
}

export function getWorkLinkRules(element: Element): WorkLinkRules {
  const hosts = element
    .getAttribute('hosts')
    ?.toLowerCase()
    .match(/[^\s,]+/g);
  return hosts ? replaceHosts(WORK_LINKS, hosts) : WORK_LINKS;
}

/** Returns the configured translation of `text` for the document's language, or else `text`. */
export function translateText(text: string): string {
  const lang = document.documentElement.lang.toLowerCase();
  return (TRANSLATIONS?.[lang] ?? TRANSLATIONS?.[lang.split('-')[0] as string])?.[text] ?? text;
}

/** Only editors need this module, so the served script requests it in a preview. */
export function importLinkProblems(element: Element): Promise<LinkProblemsModule> {
  return IS_SERVED
    ? (import(
        new URL(getApiUrl(element, 'link-problems.js'), document.baseURI).href
      ) as Promise<LinkProblemsModule>)
    : import('./link-problems.ts');
}
