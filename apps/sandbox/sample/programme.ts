import type { PrismicDocument } from '../../../libs/prismic/document.ts';
import { contributors, heading, prismicDocument, promo, textSlice, timestamp } from './fields.ts';
import { plate } from './images.ts';
import { BYLINE_IDS, FORMAT_LINKS } from './linked-documents.ts';
import { WORK_URLS as url } from './works.ts';

export function programme(origin: string): PrismicDocument[] {
  return [
    prismicDocument({
      id: 'aAe5kxEAACIAw1Bd',
      type: 'events',
      uid: 'botanical-drawing-for-beginners',
      published: '2025-04-22T12:30:11Z',
      data: {
        title: heading('Botanical drawing for beginners'),
        format: FORMAT_LINKS.workshop,
        times: [
          {
            startDateTime: timestamp('2025-06-07T13:00:00Z'),
            endDateTime: timestamp('2025-06-07T15:30:00Z'),
          },
          {
            startDateTime: timestamp('2025-06-14T13:00:00Z'),
            endDateTime: timestamp('2025-06-14T15:30:00Z'),
          },
        ],
        contributors: contributors(BYLINE_IDS.learning, BYLINE_IDS.gardeners),
        promo: promo(
          'Spend an afternoon with a pencil and one leaf.',
          plate(origin, 'sprig', 'drawing-class'),
        ),
        body: [
          textSlice(`
            We will start with plates by [Elizabeth Blackwell](${url.blackwell}) and [Maria
            Sibylla Merian](${url.merian}), then draw from fresh cuttings. All materials are
            provided.`),
        ],
      },
    }),
    prismicDocument({
      id: 'aAe7nBEAACEAk5So',
      type: 'events',
      uid: 'walking-the-cholera-map',
      published: '2025-04-23T09:10:42Z',
      data: {
        title: heading('Walking the cholera map'),
        format: FORMAT_LINKS.walk,
        times: [
          {
            startDateTime: timestamp('2025-09-06T10:00:00Z'),
            endDateTime: timestamp('2025-09-06T11:30:00Z'),
          },
        ],
        contributors: contributors(BYLINE_IDS.learning),
        promo: promo(
          'Ninety minutes in Soho, on the trail of an epidemic.',
          plate(origin, 'streets', 'soho-walk'),
        ),
        body: [
          textSlice(`
            Carry a copy of [the 1855 map](${url.snow}/items?canvas=57) past the sites of the
            workhouse, the brewery and the pump. The route is step-free, and we go out in all
            weathers.`),
        ],
      },
    }),
    prismicDocument({
      id: 'aAe9qREAACMAc2Df',
      type: 'events',
      uid: 'death-cafe',
      published: '2025-04-24T14:55:03Z',
      data: {
        title: heading('Death café'),
        times: [
          {
            startDateTime: timestamp('2025-07-10T17:30:00Z'),
            endDateTime: timestamp('2025-07-10T19:00:00Z'),
          },
        ],
        promo: promo(
          'Tea, cake and an open conversation about mortality.',
          plate(origin, 'sprig', 'teatime'),
        ),
        body: [
          textSlice(`
            There is no speaker and no agenda. Join a small table to talk about funerals, wills or
            whatever is on your mind. You are welcome just to listen.`),
        ],
      },
    }),
    prismicDocument({
      id: 'ZxkL3BAAACAAb6Kc',
      type: 'books',
      uid: 'kitchen-physic',
      published: '2024-10-23T14:49:47Z',
      data: {
        title: heading('Kitchen Physic'),
        subtitle: heading('Four centuries of home remedies'),
        format: 'Hardback',
        extent: '288 pages',
        datePublished: timestamp('2024-11-07T00:00:00Z'),
        contributors: contributors(BYLINE_IDS.rareBooks, BYLINE_IDS.gardeners),
        promo: promo(
          'The forgotten expertise of the women who kept households alive.',
          plate(origin, 'title', 'kitchen-physic'),
        ),
        body: [
          textSlice(`
            Snail water sits beside quince marmalade in [the recipe books families handed
            down](${url.recipes}). This book follows their remedies from the stillroom to [the
            printed herbal](${url.culpeper}) and on to the bathroom cabinet.`),
        ],
      },
    }),
    prismicDocument({
      id: 'ZyD8vhAAACQAb3Sl',
      type: 'books',
      uid: 'the-small-hours',
      published: '2024-10-29T11:05:19Z',
      data: {
        title: heading('The Small Hours'),
        subtitle: heading('A history of sleeplessness'),
        format: 'Paperback',
        extent: '224 pages',
        datePublished: timestamp('2025-01-16T00:00:00Z'),
        contributors: contributors(BYLINE_IDS.editorial),
        promo: promo(
          'A companion for anyone who is awake at four in the morning.',
          plate(origin, 'title', 'the-small-hours'),
        ),
        body: [
          textSlice(`
            Insomnia has been blamed on black bile, on the telegraph and on the telephone by the
            bed. Beginning with [Robert Burton’s restless scholars](${url.burton}), these essays
            keep watch with nurses, bakers and new parents.`),
        ],
      },
    }),
    prismicDocument({
      id: 'ZuQ6yRAAACIAp4Rc',
      type: 'projects',
      uid: 'reading-the-recipe-books',
      published: '2024-09-13T10:35:28Z',
      data: {
        title: heading('Reading the recipe books'),
        format: FORMAT_LINKS.research,
        start: timestamp('2024-10-01T00:00:00Z'),
        end: timestamp('2026-09-30T00:00:00Z'),
        contributors: contributors(BYLINE_IDS.conservation, BYLINE_IDS.learning),
        promo: promo(
          'Help us to transcribe three hundred years of handwriting.',
          plate(origin, 'sprig', 'stillroom'),
        ),
        body: [
          textSlice(`
            Volunteers are typing out [a much-stained manuscript](${url.recipes}) line by line,
            while conservators analyse the splashes to learn which recipes were really made.`),
        ],
      },
    }),
  ];
}
