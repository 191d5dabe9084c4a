import type { PrismicDocument } from '../../../libs/prismic/document.ts';
import {
  captioned,
  contributors,
  gallerySlice,
  heading,
  prismicDocument,
  promo,
  standfirstSlice,
  textSlice,
} from './fields.ts';
import { plate } from './images.ts';
import { BYLINE_IDS, FORMAT_LINKS } from './linked-documents.ts';
import { WORK_URLS as url } from './works.ts';

export function pictureStories(origin: string): PrismicDocument[] {
  return [
    prismicDocument({
      id: 'aBJm4REAACQAw5Mr',
      type: 'articles',
      uid: 'maria-sibylla-merians-metamorphoses',
      published: '2025-04-30T09:25:50Z',
      data: {
        title: heading('Maria Sibylla Merian’s metamorphoses'),
        format: FORMAT_LINKS.inPictures,
        contributors: contributors(BYLINE_IDS.conservation),
        promo: promo(
          'At fifty-two, an artist sailed to Suriname to watch caterpillars change.',
          plate(origin, 'moth', 'suriname'),
        ),
        body: [
          standfirstSlice(`
            Other naturalists pinned insects in rows. Merian painted them alive, on the plants
            they ate.`),
          gallerySlice('Egg, larva, pupa, wing', [
            captioned(
              plate(
                origin,
                'moth',
                'emperor',
                `Moth | Maria Sibylla Merian | Sample collection | ${url.merian} | PDM | |`,
              ),
              `
            Merian raised silkworms at thirteen, and kept notes on insects for fifty years.`,
            ),
            captioned(
              plate(origin, 'sprig', 'peacock-flower'),
              `
            She reached Suriname in 1699. Much of what she learned about its plants came from
            enslaved African and Indigenous women, whose names she did not record.`,
            ),
            captioned(
              plate(origin, 'cells', 'wing-scales'),
              `
            The dust on a wing is made of scales, as [Hooke had seen](${url.micrographia}).`,
            ),
            captioned(
              plate(origin, 'moth', 'sphinx'),
              `
            Illness sent her home after two years. [Her book of sixty
            plates](${url.merian}/images?id=plate012) appeared in Amsterdam in 1705.`,
            ),
          ]),
        ],
      },
    }),
    // Delisted: served by id, but in no list.
    prismicDocument({
      id: 'aCx2pBEAACEAb7Dq',
      type: 'articles',
      uid: 'the-milkmaid-and-the-vaccine',
      tags: ['delist'],
      published: '2025-05-20T16:02:33Z',
      data: {
        title: heading('The milkmaid and the vaccine'),
        contributors: contributors(BYLINE_IDS.editorial),
        promo: promo(
          'An early look at next season’s story about smallpox.',
          plate(origin, 'cells', 'cowpox'),
        ),
        body: [
          textSlice(`
            In May 1796 Edward Jenner took matter from a cowpox sore on the hand of Sarah Nelmes,
            a dairymaid, and scratched it into the arm of James Phipps, his gardener’s son. When
            he later inoculated the boy with smallpox, it did not take.

            Jenner published [his Inquiry](${url.jenner}) two years afterwards. In 1980 smallpox
            was declared eradicated, the first human disease to be so.`),
        ],
      },
    }),
    prismicDocument({
      id: 'Z2Ae7BAAACMAc4Wr',
      type: 'webcomics',
      uid: 'the-waiting-room',
      published: '2024-12-16T08:00:21Z',
      data: {
        title: heading('The waiting room'),
        format: FORMAT_LINKS.comic,
        image: plate(origin, 'rose', 'waiting'),
        contributors: contributors(BYLINE_IDS.illustration),
        promo: promo(
          'Time moves differently once you have taken a numbered ticket.',
          plate(origin, 'rose', 'waiting'),
        ),
        body: [
          gallerySlice('Ten past, still', [
            captioned(
              plate(origin, 'rose', 'ten-past'),
              'The clock, as measured by the receptionist.',
            ),
            captioned(
              plate(origin, 'waves', 'still-ten-past'),
              'The clock, as measured by everyone else.',
            ),
          ]),
        ],
      },
    }),
    prismicDocument({
      id: 'Z2kR3xAAACAAb8Ml',
      type: 'webcomics',
      uid: 'a-cure-for-melancholy',
      published: '2024-12-23T08:00:48Z',
      data: {
        title: heading('A cure for melancholy'),
        format: FORMAT_LINKS.comic,
        image: plate(origin, 'title', 'keep-busy'),
        contributors: contributors(BYLINE_IDS.illustration),
        promo: promo(
          'One scholar’s plan for feeling better: write a very long book about it.',
          plate(origin, 'title', 'keep-busy'),
        ),
        body: [
          gallerySlice('Just one more chapter', [
            captioned(
              plate(origin, 'title', 'first-edition'),
              `
            1621: Robert Burton finishes [The Anatomy of Melancholy](${url.burton}).`,
            ),
            captioned(
              plate(origin, 'title', 'fifth-edition'),
              '1638: Robert Burton finishes it for the fifth time.',
            ),
          ]),
        ],
      },
    }),
  ];
}
