import type { PrismicDocument } from '../../../libs/prismic/document.ts';
import {
  contributors,
  heading,
  imageSlice,
  prismicDocument,
  promo,
  rows,
  standfirstSlice,
  textSlice,
} from './fields.ts';
import { plate } from './images.ts';
import { BYLINE_IDS, FORMAT_LINKS, SERIES_IDS } from './linked-documents.ts';
import { WORK_URLS as url } from './works.ts';

export function anatomyStories(origin: string): PrismicDocument[] {
  return [
    // The RFC’s example. It also links to one merged Work and one deleted Work.
    prismicDocument({
      id: 'Z-FyfxEAACIAwNl_',
      type: 'articles',
      uid: 'waking-the-dead',
      published: '2025-06-24T09:00:12Z',
      data: {
        title: heading('Waking the dead'),
        contributors: contributors(BYLINE_IDS.collections),
        promo: promo(
          'How doctors, rescuers and showmen tested the line between life and death.',
          plate(origin, 'waves', 'waking-the-dead'),
        ),
        body: [
          standfirstSlice(`
            For most of history, death was something you waited to be sure of. Then people began
            to wonder whether it could be reversed.`),
          textSlice(`
            A feather on the lips, a mirror held to the mouth, a pin in the sole of the foot. None
            of the old tests could be trusted, argued the anatomist Jacques-Bénigne Winslow. In
            [The Uncertainty of the Signs of Death](${url.winslow}), which reached English readers
            in 1746, only decay counts as proof. The book gave a generation a lasting dread of
            being buried alive.

            It also gave them hope. If the dead might only seem dead, some could be brought back.
            Amsterdam founded a society for reviving the drowned in 1767, and London followed in
            1774. Rescuers tried warm blankets, bellows and tobacco smoke, and [printed
            instructions](${url.deleted}) told passers-by not to give up too soon.

            ## The spark of life

            In Bologna, Luigi Galvani found that the legs of a dissected frog kicked when he
            joined nerve and muscle with metal. His [commentary of 1791](${url.merged}) proposed
            that animals make their own electricity. His nephew Giovanni Aldini took the idea on
            tour. In January 1803 he connected a battery to the body of a man just hanged at
            Newgate, and recorded in [his account of galvanism](${url.aldini}) that the jaw
            quivered and one eye opened.`),
          imageSlice(
            plate(origin, 'neurons', 'nerve-and-muscle'),
            `
            Nerves carried the signal. What the signal was remained in dispute for decades.`,
          ),
          textSlice(`
            Nobody woke, but the thought would not lie still. When Mary Shelley wrote a new
            introduction to [Frankenstein](${url.frankenstein}) in 1831, she remembered talk of
            galvanism among the conversations that had set her story going.

            ## What the dead could teach

            By the end of the century, medicine was asking the dead a quieter question: what
            happened to you? Post-mortem rooms and microscopes turned single cases into shared
            knowledge, much of it in slim doctoral theses such as Hermann Wolter’s [study of
            cancer of the nasal cavity](${url.wolter}), submitted in 1900.

            Electricity kept part of its promise. In 1947 a surgeon in Cleveland used a shock to
            restore the heartbeat of a boy on the operating table. Today defibrillators hang in
            railway stations and old telephone boxes, with instructions for whoever happens to be
            passing.`),
        ],
      },
    }),
    prismicDocument({
      id: 'Z8hK2BEAACMAv5Fb',
      type: 'articles',
      uid: 'the-anatomist-who-looked-for-himself',
      published: '2025-03-05T10:12:40Z',
      data: {
        title: heading('The anatomist who looked for himself'),
        format: FORMAT_LINKS.essay,
        contributors: contributors(BYLINE_IDS.rareBooks),
        promo: promo(
          'Andreas Vesalius took up the knife, and found that the textbooks described another animal.',
          plate(origin, 'rings', 'fabric-of-the-body'),
        ),
        body: [
          standfirstSlice(`
            For thirteen centuries, when a corpse disagreed with Galen, the corpse was assumed to
            be at fault.`),
          textSlice(`
            A university dissection once took three people. A professor read aloud, a barber cut,
            and a demonstrator pointed at roughly the right place. Andreas Vesalius, appointed at
            Padua in 1537, did all three jobs himself.

            Close up, the ancient descriptions began to fail. The human lower jaw was one bone and
            not two. Galen, he realised, had worked on apes and other animals. Vesalius published
            what he saw in [De humani corporis fabrica](${url.fabrica}) in 1543, when he was
            twenty-eight.

            Its woodcuts are still unsettling. Skeletons lean and ponder; flayed figures stroll
            through the hills, shedding a layer of muscle with each page. You can [turn the pages
            yourself](${url.fabrica}/items) and watch them come apart.

            The habit of checking outlived him. William Harvey, another Padua student, estimated
            how much blood the heart expels and saw that no diet could replace it. The same blood
            must go round and round, as he showed in [a short book of 1628](${url.harvey}).`),
        ],
      },
    }),
    prismicDocument({
      id: 'Z6Nq8hIAACAAh2Ko',
      type: 'articles',
      uid: 'hookes-small-worlds',
      published: '2025-02-05T11:30:05Z',
      data: {
        title: heading('Hooke’s small worlds'),
        series: rows('series', SERIES_IDS.firstSight),
        contributors: contributors(BYLINE_IDS.rareBooks, BYLINE_IDS.conservation),
        promo: promo(
          'A flea, a full stop and a sliver of cork, seen as nobody had seen them before.',
          plate(origin, 'cells', 'small-worlds'),
        ),
        body: [
          standfirstSlice(`
            In 1665, the most astonishing landscape in London was the point of a needle.`),
          textSlice(`
            Robert Hooke began [Micrographia](${url.micrographia}) with things made by people, and
            they came out badly. Under his microscope a needle was blunt, a razor was notched and
            a printed full stop was a smear of dirt. Living things only grew finer the closer he
            looked.

            His lenses showed a small patch at a time, so each picture was assembled from many
            sittings. The subjects did not always help. To keep an ant still without crushing it,
            he steeped it in brandy; after about an hour it revived and ran off.`),
          imageSlice(
            plate(
              origin,
              'cells',
              'cork',
              `Cork | Robert Hooke | Sample collection | ${url.cork} | PDM | |`,
            ),
            'Empty chambers in a slice of cork.',
          ),
          textSlice(`
            In cork he found rows of tiny compartments and called them cells. He was looking at
            the walls of dead tissue, and could not know that he had named the unit of all life.

            Samuel Pepys sat up until two in the morning with his copy. Ours has been loved almost
            as hard: the fold-out flea has been opened so often that its creases now rest on
            strips of Japanese tissue.`),
        ],
      },
    }),
    // Prismic ids can start with a hyphen, which a command line mistakes for an option.
    prismicDocument({
      id: '-Xc4jBEAACEAn7Ry',
      type: 'articles',
      uid: 'a-forest-drawn-in-ink',
      published: '2025-04-16T08:45:31Z',
      data: {
        title: heading('A forest drawn in ink'),
        series: rows('series', SERIES_IDS.firstSight),
        format: FORMAT_LINKS.essay,
        contributors: contributors(BYLINE_IDS.editorial),
        promo: promo(
          'Santiago Ramón y Cajal requested to be an artist. He ended up drawing the brain.',
          plate(origin, 'neurons', 'forest'),
        ),
        body: [
          standfirstSlice(`
            Is the brain one continuous net, or a crowd of separate cells? The answer came from a
            man who could draw.`),
          textSlice(`
            In 1887 Santiago Ramón y Cajal was shown slides stained by Camillo Golgi’s silver
            method. It blackens a few nerve cells completely and leaves their neighbours clear, so
            that a thicket becomes a handful of trees.

            Cajal improved the stain and tried it on the embryos of birds and mammals, where the
            forest was still young. Wherever he followed a branch, it ended. Neurons came very
            close to one another, but they did not fuse.

            He gathered the evidence in [Textura del sistema nervioso](${url.cajal}), adding small
            arrows to his drawings to show which way he thought the signals ran. Most of the
            arrows were right.

            Golgi never agreed. The two shared a Nobel Prize in 1906 and used their lectures to
            contradict each other. The gap between the cells, the synapse, was not seen until the
            electron microscopes of the 1950s.`),
        ],
      },
    }),
    prismicDocument({
      id: 'Z3vB7xAAACQAx9Rg',
      type: 'articles',
      uid: 'rontgens-new-kind-of-light',
      published: '2025-01-06T14:20:09Z',
      data: {
        title: heading('Röntgen’s new kind of light'),
        contributors: contributors(BYLINE_IDS.collections),
        promo: promo(
          'Seven weeks in a darkened room made the living body transparent.',
          plate(origin, 'rings', 'new-light'),
        ),
        body: [
          standfirstSlice(`
            On 8 November 1895, a screen glowed in a laboratory in Würzburg when it had no reason
            to.`),
          textSlice(`
            Wilhelm Conrad Röntgen had wrapped his discharge tube in black card, so no light could
            escape. Something else was crossing the room. It passed through books and timber, and
            was stopped by lead. Not knowing what it was, he called it X.

            Just before Christmas he photographed the hand of his wife, Anna Bertha: the bones,
            and a ring that seemed to float around them. Days later he handed in [his first report
            on the rays](${url.rontgen}?query=strahlen). Within weeks, surgeons were using X-rays
            to find needles and bullets.

            He took out no patent, and the craze ran well ahead of caution. Early operators tested
            their machines on their own hands, and many lost fingers or their lives. The lead
            apron is part of his story too.`),
        ],
      },
    }),
  ];
}
