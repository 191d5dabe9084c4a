import type { PrismicDocument } from '../../../libs/prismic/document.ts';
import {
  contributors,
  heading,
  prismicDocument,
  promo,
  standfirstSlice,
  textSlice,
} from './fields.ts';
import { plate } from './images.ts';
import { BYLINE_IDS } from './linked-documents.ts';
import { WORK_URLS as url } from './works.ts';

/** Never published. One of its links is dead. */
export function draftStory(origin: string): PrismicDocument {
  return prismicDocument({
    id: 'aDr4ftEAACIAq7Lm',
    type: 'articles',
    uid: 'the-safety-coffin',
    data: {
      title: heading('The safety coffin'),
      contributors: contributors(BYLINE_IDS.collections),
      promo: promo(
        'Bells, flags and breathing tubes for people afraid of waking underground.',
        plate(origin, 'waves', 'the-safety-coffin'),
      ),
      body: [
        standfirstSlice(`
          If a doctor could be wrong about death, the prudent customer requested a way to say so.`),
        textSlice(`
          Readers of [The Uncertainty of the Signs of Death](${url.winslow}) met case after case
          of people who had stirred at their own funerals. Some wrote wills that asked for a long
          wait before burial. Others turned to inventors.

          ## A bell above the grave

          The usual design tied a cord to the hand and led it up a tube to a bell or a flag.
          Makers sold it with [a leaflet on reviving the apparently dead](${url.deleted}), though
          no one is known to have been saved. The fear did better in fiction, where
          [Frankenstein](${url.frankenstein}) had already shown a body that would not lie still.`),
      ],
    },
  });
}
