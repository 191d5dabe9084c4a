import type { LinkedWork } from '../../libs/works/linked-work.ts';
import { createElement } from './dom.ts';
import { translateText } from './settings.ts';
import { toHttpUrl } from './urls.ts';

export interface CardContent {
  imageUrl?: string;
  title?: string;
  detail?: string;
  labels: (string | undefined)[];
  isOnline?: boolean;
}

export function describeWork(work: LinkedWork): CardContent {
  return {
    imageUrl: work.thumbnailUrl,
    title: work.title,
    detail: work.mainContributor,
    // Under the contributor, the date would run into their years of birth and death.
    labels: [work.workType, work.date],
    isOnline: work.isOnline,
  };
}

/** The picture and the words, which every kind of card shares. */
export function createCardParts(content: CardContent): HTMLElement[] {
  const { imageUrl, title, detail, labels, isOnline } = content;
  const text = createElement(
    'div',
    'text',
    createElement('div', 'title', title || translateText('Untitled')),
    detail && createElement('div', 'detail', detail),
    createElement(
      'div',
      'labels',
      ...labels.map((label) => label && createElement('span', 'label', label)),
      isOnline && createElement('span', 'online', translateText('Online')),
    ),
  );
  return [createElement('div', 'frame', createImage(imageUrl)), text];
}

export function createCard(content: CardContent, url: string | undefined): HTMLLIElement {
  const link = createElement('a', 'card', ...createCardParts(content));
  const href = toHttpUrl(url);
  if (href) link.href = href;
  return createElement('li', '', link);
}

/** A list of cards under the heading that `host` asks for. */
export function createCardList(host: Element, fallbackHeading: string, cards: Node[]): Node[] {
  if (cards.length === 0) return [];
  const heading = createElement(
    'h2',
    'heading',
    host.getAttribute('heading') || translateText(fallbackHeading),
  );
  heading.ariaLevel = host.getAttribute('heading-level');
  return [heading, createElement('ul', 'list', ...cards)];
}

function createImage(url: string | undefined): HTMLImageElement | undefined {
  const src = toHttpUrl(url);
  if (!src) return undefined;
  const image = createElement('img', 'image');
  // The title beside it says what it is. An empty frame looks better than a broken image.
  return Object.assign(image, { alt: '', loading: 'lazy', onerror: () => image.remove(), src });
}
