import type { Addressable } from '../../libs/addressables/addressable.ts';
import { parsePreviewRefs } from '../../libs/prismic/preview-cookie.ts';
import type { LinkProblem } from '../../libs/reports/link-problems.ts';
import type { LinkedWork } from '../../libs/works/linked-work.ts';
import { parseWorkLink, type WorkLink } from '../../libs/works/work-link.ts';
import { createElement, ShadowElement } from './dom.ts';
import { fetchJson, filterObjects, type ApiResponse } from './fetch-json.ts';
import { HoverCard, type LinkDetails } from './hover-card.ts';
import { HoverIntent } from './hover-intent.ts';
import type { RecapElement } from './recap.ts';
import {
  getApiUrl,
  getWorkLinkRules,
  importLinkProblems,
  type LinkProblemsModule,
} from './settings.ts';

type Page = ApiResponse<Addressable & { linkProblems: LinkProblem[] }>;

/** `<linked-works>`: wraps a page's content, and makes the one request that its previews share. */
export class LinkedWorksElement extends ShadowElement {
  static observedAttributes = ['page-id', 'api', 'hosts'];
  /** One for each preview session that the browser is in, and last the published page's. */
  #urls: string[] = [];
  #request?: Promise<unknown>;
  #works?: LinkedWork[];
  #problems?: LinkProblem[];
  #problemsModule?: LinkProblemsModule;
  readonly #notice = Object.assign(createElement('div', 'problems'), { role: 'status' });
  readonly #hover: HoverIntent;

  constructor() {
    super();
    const card = new HoverCard();
    this.#hover = new HoverIntent(this, card, (link) => this.#findDetails(link));
    this.root.append(this.#notice, createElement('slot', ''), card.element);
    // Links and the recap may come later, from the HTML parser or from a framework.
    new MutationObserver(() => this.queueUpdate()).observe(this, {
      subtree: true,
      childList: true,
      attributeFilter: ['href'],
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#hover.dismiss();
  }

  protected override restore(mustRefetch: boolean): void {
    if (mustRefetch || this.#urls.length > 1) this.#request = undefined;
    this.#hover.dismiss();
    this.queueUpdate();
  }

  protected update(): void {
    const id = encodeURIComponent(this.getAttribute('page-id')?.trim() ?? '');
    const previews = parsePreviewRefs(document).map(
      (ref) => `preview/${id}?ref=${encodeURIComponent(ref)}`,
    );
    const urls = id ? [...previews, `all/${id}`].map((path) => getApiUrl(this, path)) : [];
    if (urls.join() !== this.#urls.join()) {
      this.#urls = urls;
      this.#request = this.#works = undefined;
      this.#problems &&= [];
      this.#notice.replaceChildren();
      this.#hover.dismiss();
    }
    this.#hover.dismissIfStale();

    const links = [...this.querySelectorAll('a')];
    if (this.#problems)
      links.forEach((link) => this.#problemsModule?.markLink(link, this.#findProblem(link)));
    const recaps = this.querySelectorAll<RecapElement>('linked-works-recap');
    recaps.forEach((recap) => recap.showWorks(this.#works));
    if (this.#request) return;
    if (urls.length > 1) this.#notice.replaceChildren('Checking links…');
    // An editor must see a bad link without hovering over it.
    if (urls.length > 1 || (recaps.length > 0 && links.some((link) => this.#parseLink(link)?.id))) {
      void this.#load();
    }
  }

  /** A failure is cached too, so that hovering does not repeat requests to an unavailable API. */
  #load(): Promise<unknown> {
    const request: Promise<unknown> = (this.#request ??= this.#fetchPage().then(
      ([page, isPreview]) => {
        // The visitor may have moved on to another page by now.
        if (request !== this.#request) return;
        this.#works = filterObjects(page.linkedWorks);
        if (isPreview) this.#showProblems(page);
        else this.#notice.replaceChildren();
        this.queueUpdate();
      },
    ));
    return request;
  }

  /** The API refuses another repository's session, which says nothing about this page. */
  async #fetchPage(): Promise<[Page, isPreview: boolean]> {
    const urls = [...this.#urls];
    for (;;) {
      const page: Page = await fetchJson(this, urls.shift() as string);
      if (urls.length === 0) return [page, false];
      if (page.httpStatus === 400) continue;
      this.#problemsModule ??= await importLinkProblems(this).catch(() => undefined);
      return [page, true];
    }
  }

  #showProblems({ linkProblems, description = 'Reload to try again.' }: Page): void {
    const problems = filterObjects(linkProblems);
    // A link that could not be checked is listed, but must not look dead.
    this.#problems = problems.filter(({ problem }) => problem !== 'unchecked');
    this.#notice.replaceChildren(
      ...(linkProblems && this.#problemsModule
        ? this.#problemsModule.createProblemList(problems)
        : [createElement('b', '', 'Links were not checked. '), description]),
    );
  }

  #findDetails(link: Element): Promise<LinkDetails | undefined> | undefined {
    const id = this.#parseLink(link)?.id;
    if (!(id && this.#urls.length > 0) && !this.#findProblem(link)) return undefined;
    return this.#load().then(() => {
      const work = this.#works?.find(
        (work) => work.id === id || work.redirectedFrom?.includes(id as string),
      );
      const problem = this.#findProblem(link);
      return (
        (work ?? problem) && {
          work,
          advice: problem && this.#problemsModule?.describeProblem(problem),
        }
      );
    });
  }

  /** An invalid link has no id, and nor has its problem. */
  #findProblem(link: Element): LinkProblem | undefined {
    const target = this.#parseLink(link);
    const problems = this.#problems?.filter(({ workId }) => target && workId === target.id);
    return (
      problems && this.#problemsModule?.selectProblem(problems, link.getAttribute('href') ?? '')
    );
  }

  /** Reads the attribute, since the `href` property would put `/works/ID` on this page's host. */
  #parseLink(link: Element): WorkLink | undefined {
    return parseWorkLink(link.getAttribute('href') ?? '', getWorkLinkRules(this));
  }
}
