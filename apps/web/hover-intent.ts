import type { HoverCard, LinkDetails } from './hover-card.ts';

// Long enough to pass over a link unnoticed, and to cross from a link to its card.
const DELAY_MS = 300;

/** Starts loading what a link's card shows. Returns nothing for a link that cannot have one. */
type FindDetails = (link: Element) => Promise<LinkDetails | undefined> | undefined;

interface Trigger {
  link: Element;
  href: string | null;
  details: Promise<LinkDetails | undefined>;
  pointerY?: number;
}

/** Decides when the card is open. As WCAG 1.4.13 asks, it is hoverable, lasting and dismissible. */
export class HoverIntent {
  readonly #card: HoverCard;
  readonly #findDetails: FindDetails;
  #pointedAt?: Element | null;
  #hovered?: Trigger;
  #focused?: Trigger;
  /** What the card shows, or will show after the delay. */
  #activeTrigger?: Trigger;
  #shown?: Trigger;
  /** The link that was under the pointer at Escape. It stays shut until the pointer leaves it. */
  #dismissed?: Element | null;
  #timer?: number;

  constructor(host: HTMLElement, card: HoverCard, findDetails: FindDetails) {
    this.#card = card;
    this.#findDetails = findDetails;

    const hover = (trigger?: Trigger) => {
      this.#hovered = trigger;
      this.#updateCard();
    };
    const onPointer = (event: PointerEvent) => {
      if (event.pointerType === 'touch') return;
      const link = (this.#pointedAt = (event.target as Element).closest('a'));
      if (link !== this.#dismissed) this.#dismissed = undefined;
      // A scroll also brings things under a resting pointer, so only a move can start a hover.
      const hasMoved = event.type === 'pointermove';
      if (event.composedPath().includes(card.element)) {
        if (hasMoved) hover(this.#shown);
      } else if (hasMoved && !this.#dismissed) hover(this.#toTrigger(event, event.clientY));
      else if (link !== this.#hovered?.link) hover();
    };
    host.addEventListener('pointerover', onPointer);
    host.addEventListener('pointermove', onPointer);
    host.addEventListener('pointerleave', () => {
      this.#pointedAt = this.#dismissed = undefined;
      hover();
    });
    host.addEventListener('focusin', (event) => {
      // A tap or a click focuses a link too, but not visibly.
      if (!(event.target as Element).matches(':focus-visible')) return;
      this.#focused = this.#toTrigger(event);
      // The keyboard takes over from a pointer that rests on another link.
      if (this.#focused && this.#focused !== this.#hovered) this.#hovered = undefined;
      this.#updateCard();
    });
    host.addEventListener('focusout', () => {
      this.#focused = undefined;
      this.#updateCard();
    });
  }

  dismiss(): void {
    this.#hovered = this.#focused = undefined;
    this.#updateCard();
    this.#close();
  }

  /** A link that a framework removes or repoints sends no event. */
  dismissIfStale(): void {
    const isStale = ({ link, href }: Trigger) =>
      !link.isConnected || link.getAttribute('href') !== href;
    if (this.#triggers().some(isStale)) this.dismiss();
  }

  #triggers(): Trigger[] {
    return [this.#hovered, this.#focused, this.#shown].filter((trigger) => trigger !== undefined);
  }

  #toTrigger(event: Event, pointerY?: number): Trigger | undefined {
    const link = (event.target as Element).closest('a');
    if (!link) return undefined;
    const known = this.#triggers().find((trigger) => trigger.link === link);
    if (known) return known;
    const details = this.#findDetails(link);
    return details && { link, href: link.getAttribute('href'), details, pointerY };
  }

  #updateCard(): void {
    const activeTrigger = this.#hovered ?? this.#focused;
    if (activeTrigger === this.#activeTrigger) return;
    this.#activeTrigger = activeTrigger;
    clearTimeout(this.#timer);
    // Escape has to work wherever the focus is.
    if (activeTrigger) addEventListener('keydown', this.#onKeyDown, true);
    if (activeTrigger !== this.#shown)
      this.#timer = setTimeout(() => void this.#show(activeTrigger), DELAY_MS);
  }

  async #show(trigger: Trigger | undefined): Promise<void> {
    this.#close();
    const details = await trigger?.details;
    // A slow response must not open the card after `trigger` has become inactive.
    if (!trigger || !details || trigger !== this.#activeTrigger) return;
    this.#shown = trigger;
    this.#card.open(trigger.link, details, trigger.pointerY);
  }

  #close(): void {
    this.#shown = undefined;
    this.#card.close();
    if (!this.#activeTrigger) removeEventListener('keydown', this.#onKeyDown, true);
  }

  readonly #onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape') return;
    // The first Escape closes the card, and not a dialog around it as well.
    if (this.#shown) event.preventDefault();
    this.#dismissed = this.#pointedAt;
    this.dismiss();
  };
}
