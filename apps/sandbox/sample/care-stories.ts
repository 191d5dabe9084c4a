import type { PrismicDocument } from '../../../libs/prismic/document.ts';
import {
  contributors,
  heading,
  prismicDocument,
  promo,
  rows,
  standfirstSlice,
  textSlice,
} from './fields.ts';
import { plate } from './images.ts';
import { BYLINE_IDS, FORMAT_LINKS, SERIES_IDS } from './linked-documents.ts';
import { WORK_URLS as url } from './works.ts';

export function careStories(origin: string): PrismicDocument[] {
  return [
    prismicDocument({
      id: 'Z9rT5REAACIAs4Nw',
      type: 'articles',
      uid: 'the-broad-street-pump',
      published: '2025-03-19T09:05:44Z',
      data: {
        title: heading('The Broad Street pump'),
        series: rows('series', SERIES_IDS.evidence),
        format: FORMAT_LINKS.essay,
        contributors: contributors(BYLINE_IDS.editorial),
        promo: promo(
          'John Snow followed cholera from door to door, and found it in the water.',
          plate(origin, 'streets', 'soho'),
        ),
        body: [
          standfirstSlice(`
            In ten days in 1854, some five hundred people died within a few streets of each other
            in Soho.`),
          textSlice(`
            Most doctors blamed bad air. John Snow, who gave anaesthetics for a living and knew
            how gases behave, did not. A disease that began in the gut, he reasoned, was probably
            swallowed.

            He took a list of the dead and went knocking on doors. Nearly all had drunk from one
            pump. The exceptions told him more: workers at the nearby brewery, which had its own
            well, were spared, while a widow in Hampstead, who had the water sent to her because
            she liked it, died.

            The parish removed the handle on 8 September, when the outbreak was already fading.
            The famous map came afterwards, in the second edition of [On the Mode of Communication
            of Cholera](${url.snow}). Each black bar is a death, stacked at its address.

            Snow died in 1858 with the argument still open. Cholera remains a danger wherever
            people have no choice about what they drink.`),
        ],
      },
    }),
    prismicDocument({
      id: 'Z_Yd3hEAACAAf8Nt',
      type: 'articles',
      uid: 'nightingales-rose',
      published: '2025-05-12T07:30:18Z',
      data: {
        title: heading('Nightingale’s rose'),
        series: rows('series', SERIES_IDS.evidence),
        contributors: contributors(BYLINE_IDS.collections),
        promo: promo(
          'The lady with the lamp did her most lasting work with a table of figures.',
          plate(origin, 'rose', 'army-deaths'),
        ),
        body: [
          standfirstSlice(`
            Florence Nightingale came home from the Crimean War with a fact that nobody in power
            wished to read.`),
          textSlice(`
            Far more soldiers had died of disease than of wounds. At Scutari she had seen the
            blocked drains and crowded wards. In London, working with the statistician William
            Farr, she learned to measure what they had cost.

            Her [report on the health of the army](${url.army}) runs to more than eight hundred
            pages. Knowing that few would finish it, she also drew the argument: a circle with a
            wedge for each month, the preventable deaths spreading in blue far beyond the red of
            battle.

            For everyone else she wrote [Notes on Nursing](${url.nursing}), a brisk guide to fresh
            air, quiet and clean bedding. It was meant for any woman with someone ill at home. Its
            advice against whispering outside a patient’s door has not aged at all.`),
        ],
      },
    }),
    prismicDocument({
      id: 'Z7cM1xAAACMAm3Se',
      type: 'articles',
      uid: 'mary-seacole-pays-her-own-way',
      published: '2025-02-20T12:00:57Z',
      data: {
        title: heading('Mary Seacole pays her own way'),
        contributors: contributors(BYLINE_IDS.editorial),
        promo: promo(
          'Turned down as a nurse, a Jamaican doctress went to the Crimea regardless.',
          plate(origin, 'sprig', 'kingston'),
        ),
        body: [
          standfirstSlice(`
            She had treated cholera in Panama and yellow fever in Jamaica. In London, nobody had a
            vacancy.`),
          textSlice(`
            Mary Seacole learned medicine from her mother, who kept a boarding house in Kingston.
            By 1854 she had more experience of epidemics than many army surgeons. Her offers to
            serve were refused, and she wondered whether the colour of her skin was the reason.

            So she went into business. Her British Hotel, built of salvage near Balaclava, sold
            dinners to officers and supplied remedies to the sick. On days of battle she rode out
            with bandages and refreshments.

            Peace left her with unsold stock and heavy debts. Veterans raised money for her, and
            in 1857 she published her [Wonderful Adventures](${url.seacole}). Read it beside
            [Notes on Nursing](${url.nursing}) for two very different ideas of what it means to
            look after someone.`),
        ],
      },
    }),
    prismicDocument({
      id: 'Z5Hs6BIAACEAt1Lc',
      type: 'articles',
      uid: 'listening-to-the-chest',
      published: '2025-01-23T10:40:26Z',
      data: {
        title: heading('Listening to the chest'),
        contributors: contributors(BYLINE_IDS.collections, BYLINE_IDS.learning),
        promo: promo(
          'The stethoscope began as a roll of paper and a moment of embarrassment.',
          plate(origin, 'waves', 'chest'),
        ),
        body: [
          standfirstSlice(`
            In Paris in 1816, a doctor stepped back from his patient and heard her better.`),
          textSlice(`
            René Laënnec did not think it proper to put his ear to a young woman’s chest. He
            rolled some paper into a tube instead, and was surprised by how clearly her heart came
            through. A flute player, he was soon turning wooden versions on a lathe.

            At the Necker hospital he listened to the living and, when they died, looked for the
            cause of each sound. [De l’auscultation médiate](${url.laennec}) is a dictionary of
            crackles, murmurs and bleats. Two centuries after [Harvey described the
            circulation](${url.harvey}), it was possible to eavesdrop on it.

            Something was lost as well: a doctor who could hear the disease had less need of the
            patient’s story. Laënnec died at forty-five of tuberculosis, the illness he had taught
            others to recognise.`),
        ],
      },
    }),
    prismicDocument({
      id: 'Z4Lw9hAAACIAd6Fx',
      type: 'articles',
      uid: 'the-foxglove-and-the-failing-heart',
      published: '2025-01-13T15:15:02Z',
      data: {
        title: heading('The foxglove and the failing heart'),
        contributors: contributors(BYLINE_IDS.gardeners),
        promo: promo(
          'A family remedy had twenty ingredients. William Withering asked which one worked.',
          plate(origin, 'sprig', 'hedgerow'),
        ),
        body: [
          standfirstSlice(`
            The difference between a medicine and a poison took ten years to measure.`),
          textSlice(`
            In 1775 William Withering was asked about a Shropshire remedy for dropsy, the swelling
            that often comes with a weak heart. Being a botanist as well as a physician, he picked
            out the foxglove.

            Herbals such as [Culpeper’s](${url.culpeper}) already listed the plant, and [household
            recipe books](${url.recipes}) were full of similar mixtures. What nobody had was a
            dose. Withering gathered the leaves at the same stage each year, dried them, and
            increased the amount by cautious steps.

            His [Account of the Foxglove](${url.withering}) reports the failures along with the
            cures, which was rare in 1785. Digoxin, made from a related species, is still
            prescribed. Every part of the plant is poisonous, so please admire ours from the path.`),
        ],
      },
    }),
  ];
}
