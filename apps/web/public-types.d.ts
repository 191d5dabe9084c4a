// Shipped as linked-works.d.ts. It imports nothing, so it needs neither React's types nor Node's.

export interface ApiAttributes {
  /** The API's `…/content/v0`. Not needed when the API serves the script. */
  api?: string;
  /** The cache mode of `fetch`. `no-cache` checks with the API on every page view. */
  cache?: 'default' | 'no-cache' | 'no-store';
}

export interface HeadingAttributes {
  heading?: string;
  /** Defaults to 2. */
  'heading-level'?: number | string;
}

export interface LinkedWorksAttributes extends ApiAttributes {
  /** The page's Prismic id, in any form that `/all/{id}` takes. */
  'page-id': string;
  /** Sites whose Work links count, comma-separated. */
  hosts?: string;
}

export interface RecapAttributes extends HeadingAttributes {
  /** Where a card leads, such as `/works/{id}`. */
  'work-url'?: string;
}

export interface RelatedPagesAttributes extends ApiAttributes, HeadingAttributes {
  'work-id': string;
  /** Only pages of these types, comma-separated, such as `Article` or `visual-story`. */
  type?: string;
  /** Only pages in this Prismic locale, such as `fr-fr`. */
  lang?: string;
  /** Where a card leads, such as `/{type}/{uid}` or `/{lang}/{uid}`. */
  'page-url'?: string;
  /** Cards per request, from 1 to 100. Defaults to 12. */
  'page-size'?: number | string;
}

/** The parts of an Addressable that a site builds its URL from. */
export interface RelatedPage {
  type: string;
  id: string;
  uid: string | null;
  lang?: string;
  format?: string;
  tags?: string[];
  highlightTourType?: string;
}

export interface RelatedPagesProperties {
  /** Takes the place of `page-url` when one pattern cannot describe a site's URLs. */
  pageUrl?: (page: RelatedPage) => string;
}

export type RelatedPagesElement = HTMLElement & RelatedPagesProperties;

/** React 18 drops a function that is given to a custom element, so `pageUrl` goes through this. */
interface RelatedPagesRef {
  ref?: ((element: RelatedPagesElement | null) => void) | { current: HTMLElement | null } | null;
}

declare global {
  interface HTMLElementTagNameMap {
    'linked-works': HTMLElement;
    'linked-works-recap': HTMLElement;
    'related-pages': RelatedPagesElement;
  }
}

// eslint-disable-next-line @typescript-eslint/ban-ts-comment
// @ts-ignore: an error only where React is installed without its types.
declare module 'react' {
  namespace JSX {
    /** Adds a plain element's props, looked up in a way that also compiles without React. */
    type LinkedWorksProps<
      Own,
      Plain = IntrinsicElements[keyof IntrinsicElements & 'section'],
    > = Plain & Own;

    interface IntrinsicElements {
      'linked-works': LinkedWorksProps<LinkedWorksAttributes>;
      'linked-works-recap': LinkedWorksProps<RecapAttributes>;
      'related-pages': Omit<LinkedWorksProps<RelatedPagesAttributes>, 'ref'> & RelatedPagesRef;
    }
  }
}
