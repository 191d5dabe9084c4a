import type { PrismicDocument } from '../../../libs/prismic/document.ts';
import {
  contributors,
  documentLink,
  heading,
  prismicDocument,
  promo,
  richText,
  slice,
  standfirstSlice,
  textSlice,
  timestamp,
} from './fields.ts';
import { plate } from './images.ts';
import { BYLINE_IDS, FORMAT_LINKS } from './linked-documents.ts';
import { WORK_URLS as url } from './works.ts';

const UNDER_THE_LENS = 'Z6nU1xEAACIAu3Ls';
const PHYSIC_GARDEN = 'ZgvP6RAAACEAp8Gd';

export function exhibitions(origin: string): PrismicDocument[] {
  return [
    prismicDocument({
      id: UNDER_THE_LENS,
      type: 'exhibitions',
      uid: 'under-the-lens',
      published: '2025-02-10T10:00:00Z',
      data: {
        title: heading('Under the Lens'),
        start: timestamp('2025-03-20T10:00:00Z'),
        end: timestamp('2025-11-02T18:00:00Z'),
        contributors: contributors(BYLINE_IDS.collections),
        promo: promo(
          'Four centuries of looking closely, from the first microscopes to the X-ray.',
          plate(origin, 'cells', 'under-the-lens'),
        ),
        body: [
          textSlice(`
            Every new instrument has shown us a body we did not know we had. This free exhibition
            brings together [Hooke’s engravings](${url.micrographia}), [Cajal’s nerve
            cells](${url.cajal}) and [the paper that announced X-rays](${url.rontgen}), and asks
            how people learned to believe their eyes.`),
        ],
      },
    }),
    prismicDocument({
      id: PHYSIC_GARDEN,
      type: 'exhibitions',
      uid: 'the-physic-garden',
      published: '2024-04-02T09:30:00Z',
      data: {
        title: heading('The Physic Garden'),
        format: FORMAT_LINKS.permanent,
        start: timestamp('2024-05-01T09:00:00Z'),
        end: null,
        isPermanent: 'yes',
        contributors: contributors(BYLINE_IDS.gardeners),
        promo: promo(
          'Sixty healing plants on our roof, and the books that vouched for them.',
          plate(origin, 'sprig', 'physic-garden'),
        ),
        body: [
          textSlice(`
            Willow, poppy and wormwood grow here beside pages from [A Curious
            Herbal](${url.blackwell}). Elizabeth Blackwell drew, engraved and coloured its five
            hundred plates to free her husband from a debtors’ prison.`),
        ],
      },
    }),
    prismicDocument({
      id: 'Z9Bt2hEAACEAx4Tx',
      type: 'exhibition-texts',
      uid: 'under-the-lens-text',
      published: '2025-03-11T13:10:15Z',
      data: {
        title: heading('Under the Lens'),
        related_exhibition: documentLink(UNDER_THE_LENS),
        intro_text: richText('Every panel and label in the gallery, to read at your own pace.'),
        slices: [
          slice('guide_section_heading', {
            number: 1,
            title: richText('Glass', 'heading2'),
            text: richText('Early lenses fringed everything with colour. Seeing took practice.'),
          }),
          slice('guide_text_item', {
            number: 2,
            title: richText('The flea', 'heading2'),
            tombstone: richText(`[Micrographia](${url.micrographia}), 1665`),
            caption: richText(`
            Nearly half a metre across, this engraving shows a familiar pest in polished armour.`),
          }),
          slice('guide_text_item', {
            number: 3,
            title: richText('A Purkinje cell', 'heading2'),
            tombstone: richText(`[Textura del sistema nervioso](${url.cajal}), 1899–1904`),
            caption: richText(`
            This cell from the cerebellum spreads in one flat plane, like a pear tree trained on a
            wall.`),
          }),
        ],
      },
    }),
    // With no introduction, its description comes from the exhibition’s promo.
    prismicDocument({
      id: 'Z9Bv8REAACMAh6Tr',
      type: 'exhibition-highlight-tours',
      uid: 'under-the-lens-tour',
      published: '2025-03-12T11:45:39Z',
      data: {
        title: heading('Under the Lens'),
        related_exhibition: documentLink(UNDER_THE_LENS),
        intro_text: [],
        slices: [
          slice('guide_stop', {
            number: 1,
            title: richText('A lamp and a globe', 'heading2'),
            transcript: richText(`
            In front of you, at waist height, is a glass globe of brine. It gathered the glow of
            an oil lamp on to the specimens drawn in [Micrographia](${url.micrographia}).`),
            subtitles: richText(`
            Look at the round flask. It works like a spotlight, making a small flame bright enough
            to study by.`),
          }),
          slice('guide_stop', {
            number: 2,
            title: richText('The hand with the ring', 'heading2'),
            transcript: richText(`
            The crackle you can hear is an induction coil, like the one behind [Röntgen’s
            discovery](${url.rontgen}). To your left is a raised outline of a hand to touch.`),
            subtitles: richText(`
            This shadowy photograph shows finger bones and a wedding ring. [The
            discovery](${url.rontgen}) was in newspapers around the world within weeks.`),
          }),
        ],
      },
    }),
    prismicDocument({
      id: 'Z9Bx5BEAACAAv2St',
      type: 'visual-stories',
      uid: 'under-the-lens-visual-story',
      published: '2025-03-13T09:20:07Z',
      data: {
        title: heading('Under the Lens visual story'),
        relatedDocument: documentLink(UNDER_THE_LENS),
        promo: promo(
          'What you will see, hear and feel when you visit the exhibition.',
          plate(origin, 'streets', 'gallery-plan'),
        ),
        body: [
          standfirstSlice('This guide helps you to plan your visit.'),
          slice('textAndImage', {
            text: richText(`
            The gallery is on level 1. It has three rooms. The last room is dark, and has a
            crackling sound. You can borrow ear defenders at the desk.`),
            image: plate(origin, 'streets', 'gallery-plan'),
            isZoomable: true,
          }),
        ],
      },
    }),
    prismicDocument({
      id: 'Z5pC4hIAACQAs9Sn',
      type: 'seasons',
      uid: 'ways-of-seeing-inside',
      published: '2025-01-29T10:00:36Z',
      data: {
        title: heading('Ways of Seeing Inside'),
        start: timestamp('2025-03-01T00:00:00Z'),
        end: timestamp('2026-02-28T00:00:00Z'),
        promo: promo(
          'A year of exhibitions, events and stories about making the body visible.',
          plate(origin, 'rings', 'seeing-inside'),
        ),
        body: [
          standfirstSlice('Who gets to look inside a body, and who decides what they have seen?'),
          textSlice(`
            Our season runs from [the woodcuts of Vesalius](${url.fabrica}) to the scan pinned to
            a fridge door.`),
        ],
      },
    }),
  ];
}
