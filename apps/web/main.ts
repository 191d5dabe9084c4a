import { LinkedWorksElement } from './linked-works.ts';
import { RecapElement } from './recap.ts';
import { RelatedPagesElement } from './related-pages.ts';

// A server has no registry, and a page may include the script twice.
if (typeof customElements !== 'undefined' && !customElements.get('linked-works')) {
  // The recap comes first, so that a <linked-works> finds it ready.
  customElements.define('linked-works-recap', RecapElement);
  customElements.define('linked-works', LinkedWorksElement);
  customElements.define('related-pages', RelatedPagesElement);
}
