import css from './styles.css';

type Child = Node | string | false | undefined;

// A server has no HTMLElement, and must still be able to import the classes.
const BaseElement = globalThis.HTMLElement ?? Object;

let sheet: CSSStyleSheet | undefined;

/** Builds an element with a part name. Strings become text nodes, so data is never markup. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  part: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (part) element.setAttribute('part', part);
  element.append(...(children.filter(Boolean) as (Node | string)[]));
  return element;
}

/** Draws in a shadow root, which leaves the children to the page and its framework. */
export abstract class ShadowElement extends BaseElement {
  protected readonly root = this.attachShadow({ mode: 'open' });
  #isQueued = false;

  constructor() {
    super();
    // Unlike a <style> element, a constructed sheet passes a strict Content-Security-Policy.
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(css);
    this.root.adoptedStyleSheets = [sheet];
  }

  connectedCallback(): void {
    addEventListener('pageshow', this.#onPageShow);
    this.queueUpdate();
  }

  disconnectedCallback(): void {
    removeEventListener('pageshow', this.#onPageShow);
  }

  attributeChangedCallback(): void {
    this.queueUpdate();
  }

  /** A router changes attributes and children one by one; only the end state deserves a request. */
  protected queueUpdate(): void {
    if (this.#isQueued) return;
    this.#isQueued = true;
    queueMicrotask(() => {
      this.#isQueued = false;
      if (this.isConnected) this.update();
    });
  }

  /** Leaves what has not changed alone, and keeps the focus at the same index. */
  protected draw(nodes: Node[]): void {
    const { root } = this;
    const old = root.childNodes;
    if (nodes.length === old.length && nodes.every((node, n) => node.isEqualNode(old.item(n))))
      return;
    const controls = () => [...root.querySelectorAll<HTMLElement>('a,button')];
    const focused = controls().indexOf(root.activeElement as HTMLElement);
    root.replaceChildren(...nodes);
    controls()[focused]?.focus();
  }

  protected abstract update(): void;

  /** Back has brought the page out of the back/forward cache, just as it was left. */
  protected restore?(mustRefetch: boolean): void;

  readonly #onPageShow = ({ persisted }: PageTransitionEvent): void => {
    if (persisted) this.restore?.(/^no-/.test(this.getAttribute('cache') ?? ''));
  };
}
