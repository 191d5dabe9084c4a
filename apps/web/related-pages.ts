import type { Addressable } from '../../libs/addressables/addressable.ts';
import { parseWorkReference } from '../../libs/works/work-link.ts';
import { createCard, createCardList } from './cards.ts';
import { createElement, ShadowElement } from './dom.ts';
import { fetchJson, filterObjects, type ApiResponse } from './fetch-json.ts';
import type { RelatedPagesProperties } from './public-types.d.ts';
import { getApiUrl, getWorkLinkRules, translateText } from './settings.ts';
import { fillUrl } from './urls.ts';

interface ResultList {
  results: Addressable[];
  nextPage: string;
}

type PageUrl = RelatedPagesProperties['pageUrl'];

/** The most that the API gives at once. */
const MAX_PAGE_SIZE = 100;

/** `<related-pages>`: a card for each page that cites a Work. */
export class RelatedPagesElement extends ShadowElement implements RelatedPagesProperties {
  static observedAttributes = [
    'work-id',
    'api',
    'type',
    'lang',
    'page-size',
    'page-url',
    'heading',
    'heading-level',
  ];
  #pageUrl: PageUrl;
  #url?: string;
  /** One for each time that more was shown. */
  #lists: ApiResponse<ResultList>[] = [];
  readonly #failure = Object.assign(createElement('span', 'failure'), { role: 'status' });

  constructor() {
    super();
    // A page may have set it before the script arrived, which hides the setter.
    this.#pageUrl = this.pageUrl;
    delete (this as RelatedPagesProperties).pageUrl;
  }

  get pageUrl(): PageUrl {
    return this.#pageUrl;
  }

  set pageUrl(pageUrl: PageUrl) {
    this.#pageUrl = pageUrl;
    this.queueUpdate();
  }

  protected update(): void {
    const given = this.getAttribute('work-id') ?? '';
    // The API ignores an empty filter, and would list every page.
    const id = parseWorkReference(given, getWorkLinkRules(this));
    if (given && !id) console.warn(`<related-pages>: "${given}" is no Work id or Work URL.`);
    const size = parseInt(this.getAttribute('page-size') ?? '');
    const pageSize = size > 0 ? Math.min(size, MAX_PAGE_SIZE) : 12;
    // It takes a type as the API spells it, or as `{type}` does.
    const type = this.getAttribute('type')?.replaceAll('-', ' ');
    const filter =
      (type ? `&type=${encodeURIComponent(type)}` : '') +
      (this.lang && `&lang=${encodeURIComponent(this.lang)}`);
    const url =
      id &&
      getApiUrl(this, `all?linkedWork=${encodeURIComponent(id)}&pageSize=${pageSize}${filter}`);
    if (url !== this.#url) {
      this.#url = url;
      this.#lists = [];
      if (url) void this.#load(0);
    }

    // A publish between two requests shifts the results, so the second can repeat a page.
    const pages = new Map(
      this.#lists
        .flatMap(({ results }) => filterObjects(results))
        .map((page) => [`${page.id}.${page.highlightTourType}`, page]),
    );
    const cards = [...pages.values()].map((page) => this.#createCard(page));
    const more = createElement('button', 'more', translateText('Show more'));
    more.onclick = () => this.#load(this.#lists.length);
    this.draw([
      ...createCardList(this, 'Pages about this work', cards),
      ...(this.#lists.at(-1)?.nextPage ? [more, this.#failure] : []),
    ]);
  }

  /** The old cards stay until the new ones come, which preserves the scroll position. */
  protected override restore(mustRefetch: boolean): void {
    if (mustRefetch) this.#lists.forEach((_, n) => void this.#load(n));
  }

  async #load(n: number): Promise<void> {
    const lists = this.#lists;
    this.#failure.replaceChildren();
    const list = await fetchJson<ResultList>(this, `${this.#url}&page=${n + 1}`);
    if (lists !== this.#lists) return;
    if (!list.results)
      return this.#failure.replaceChildren(translateText('That did not load. Try again.'));
    lists[n] = list;
    this.queueUpdate();
  }

  #createCard(page: Addressable): HTMLElement {
    const { id, uid, lang, type, highlightTourType, title, format, image, description } = page;
    // As in the API, the bare address of a tour is its audio version's.
    const usual = `/{type}/{uid}${highlightTourType === 'bsl' ? '/bsl' : ''}`;
    const url =
      this.#pageUrl?.(page) ??
      fillUrl(this.getAttribute('page-url') || usual, {
        id,
        uid: uid ?? id,
        lang,
        type: String(type).toLowerCase().replaceAll(' ', '-'),
        highlightTourType,
      });
    return createCard(
      { imageUrl: image?.url, title, detail: description, labels: [format ?? type] },
      url,
    );
  }
}
