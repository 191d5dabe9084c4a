import type { LinkedWork } from '../../libs/works/linked-work.ts';
import { createCardParts, describeWork } from './cards.ts';
import { createElement } from './dom.ts';
import { positionCard } from './position-card.ts';
import { translateText } from './settings.ts';

/** A merged link in a preview has both. */
export interface LinkDetails {
  work?: LinkedWork;
  advice?: string;
}

/** The card that previews one link at a time. */
export class HoverCard {
  // The top layer escapes any ancestor's overflow, transform or z-index.
  readonly element = Object.assign(createElement('div', 'popup'), {
    role: 'tooltip',
    popover: 'manual',
    hidden: true,
  });
  #opening?: AbortController;

  open(link: Element, { work, advice }: LinkDetails, pointerY = Infinity): void {
    this.close();
    const { element } = this;
    const { signal } = (this.#opening = new AbortController());
    const content = work && describeWork(work);
    element.replaceChildren(...(content ? createCardParts(content) : []));
    if (advice) element.prepend(createElement('div', 'advice', advice));
    this.#enterDialog(link, signal);
    element.hidden = false;
    element.showPopover?.();

    // A wrapped link has a box for each line. The card lines up with the one under the pointer.
    const lineIndex = [...link.getClientRects()].findIndex((line) => line.bottom >= pointerY);
    const updatePosition = () => positionCard(element, link, lineIndex);
    updatePosition();
    addEventListener('scroll', updatePosition, { signal, capture: true, passive: true });
    addEventListener('resize', updatePosition, { signal });

    // `aria-describedby` cannot point into a shadow root, so the link carries the words itself.
    if (link.hasAttribute('aria-description')) return;
    const words = [
      advice,
      content?.title,
      content?.detail,
      content?.labels,
      content?.isOnline && translateText('Online'),
    ];
    link.setAttribute('aria-description', words.flat().filter(Boolean).join(', '));
    signal.onabort = () => link.removeAttribute('aria-description');
  }

  close(): void {
    if (this.element.hidden) return;
    // Leaving the document has already hidden it, and older browsers throw if told again.
    if (this.element.isConnected) this.element.hidePopover?.();
    this.element.hidden = true;
    this.#opening?.abort();
  }

  /**
   * All that is outside a modal dialog is inert, and cannot be hovered. So the card goes in for a
   * while, held by an empty `<linked-works>` to which the site's `::part()` rules still apply.
   */
  #enterDialog(link: Element, signal: AbortSignal): void {
    const dialog = link.closest('linked-works dialog');
    if (!dialog) return;
    const home = this.element.parentNode;
    const holder = document.createElement('linked-works');
    holder.style.display = 'contents';
    holder.shadowRoot?.append(this.element);
    dialog.append(holder);
    signal.addEventListener('abort', () => {
      holder.remove();
      home?.append(this.element);
    });
  }
}
