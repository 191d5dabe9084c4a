import type { LinkedWork } from '../../libs/works/linked-work.ts';
import { createCard, createCardList, describeWork } from './cards.ts';
import { ShadowElement } from './dom.ts';
import { getWorkLinkRules } from './settings.ts';
import { fillUrl } from './urls.ts';

/** `<linked-works-recap>`: a card for each Work that the enclosing `<linked-works>` has loaded. */
export class RecapElement extends ShadowElement {
  static observedAttributes = ['heading', 'heading-level', 'work-url'];
  #works?: LinkedWork[];

  showWorks(works: LinkedWork[] | undefined): void {
    if (works === this.#works) return;
    this.#works = works;
    this.queueUpdate();
  }

  protected update(): void {
    const page = this.closest('linked-works');
    if (!page || !this.#works) return this.draw([]);

    const pattern = this.getAttribute('work-url') || getWorkLinkRules(page).url;
    const cards = this.#works.map((work) =>
      createCard(describeWork(work), fillUrl(pattern, { id: work.id })),
    );
    this.draw(createCardList(this, 'Featured in this article', cards));
  }
}
