const GAP_PX = 8;
/** A shorter card cannot show one line of text. */
const MIN_HEIGHT_PX = 48;

/** Positions a fixed `card` below or above `link`, inside the viewport and never over `link`. */
export function positionCard(card: HTMLElement, link: Element, lineIndex: number): void {
  const { style } = card;
  const box = link.getBoundingClientRect();
  const line = link.getClientRects()[lineIndex] ?? box;
  // Unlike `innerWidth`, these exclude the scrollbars. In quirks mode the body has them.
  const { clientWidth, clientHeight } =
    document.compatMode === 'BackCompat' ? document.body : document.documentElement;
  // Rectangles are in viewport pixels, but CSS `zoom` multiplies any length that is set.
  const toLength = (pixels: number) => `${pixels / (card.currentCSSZoom ?? 1)}px`;

  style.maxHeight = card.className = '';
  const fullHeight = card.getBoundingClientRect().height;
  const spaceAbove = box.top - 2 * GAP_PX;
  const spaceBelow = clientHeight - box.bottom - 2 * GAP_PX;
  const isBelow = spaceBelow >= fullHeight || spaceBelow >= spaceAbove;
  const space = isBelow ? spaceBelow : spaceAbove;
  // A compact card omits its image, and scrolls if the text is still too tall.
  if (space < fullHeight) card.className = 'compact';
  style.maxHeight = toLength(space);

  const { width, height } = card.getBoundingClientRect();
  style.top = toLength(isBelow ? box.bottom + GAP_PX : box.top - GAP_PX - height);
  style.left = toLength(Math.max(GAP_PX, Math.min(line.left, clientWidth - width - GAP_PX)));
  // A focused link can be scrolled out of the viewport, or fill it.
  const isHidden = box.bottom < 0 || box.top > clientHeight || space < MIN_HEIGHT_PX;
  style.visibility = isHidden ? 'hidden' : '';
}
