import type { Day } from '../../../libs/collections/calendar.ts';
import { timeOn } from '../../../libs/presets/wellcome/london.ts';
import type { Fields, PrismicDocument } from '../../../libs/prismic/document.ts';
import { toPrismicTimestamp } from '../content.ts';
import { heading, prismicDocument, promo, rows, textSlice } from './fields.ts';
import { plate } from './images.ts';
import { EVENT_DETAIL_IDS as detail, FORMAT_LINKS, SERIES_IDS } from './linked-documents.ts';
import type { Motif } from './motifs.ts';
import { WORK_URLS as url } from './works.ts';

const PRINTING = 'aGp1aREAACIAf1Pr';
const SINGING = 'aGp1cBEAACEAf2Sg';

interface Listing {
  id: string;
  type?: string;
  title: string;
  caption: string;
  motif: Motif;
  text: string;
  tags?: string[];
  data: Fields;
}

/** Events around `today`, so that each timespan has something to show whenever the sample runs. */
export function whatsOn(origin: string, today: Day): PrismicDocument[] {
  const at = (days: number, hour: number) =>
    toPrismicTimestamp(timeOn(today.add({ days }), { hour }));
  const time = (days: number, from: number, to: number, more?: Fields) => ({
    startDateTime: at(days, from),
    endDateTime: at(days, to),
    ...more,
  });
  const saturday = ((12 - today.dayOfWeek) % 7) + 1;

  const listings: Listing[] = [
    {
      id: 'aGp0QhEAACMAx1Tk',
      type: 'exhibitions',
      title: 'Ticking Over',
      caption: 'Pulses, tides and the clocks inside us.',
      motif: 'waves',
      text: 'Follow one day in the life of a body, from the first yawn to the last dream.',
      data: { start: at(-40, 0), end: at(75, 0) },
    },
    {
      id: 'aGp0TxEAACAAe2Wd',
      title: 'Who decides what is normal?',
      caption: 'A statistician and a tailor compare their measurements.',
      motif: 'rose',
      text: 'Averages were invented for stars and then applied to people. Come and argue.',
      data: {
        format: FORMAT_LINKS.discussion,
        times: [time(1, 19, 21)],
        isOnline: true,
        locations: rows('location', detail.theatre),
        interpretations: rows('interpretationType', detail.signed, detail.captioned),
        series: rows('series', SERIES_IDS.lateQuestions),
      },
    },
    {
      id: 'aGp0WBEAACQAe3Yw',
      title: 'Why do we yawn?',
      caption: 'Nobody is sure, but everybody has a theory.',
      motif: 'neurons',
      text: 'This conversation was recorded, and you can watch it at any hour.',
      data: {
        format: FORMAT_LINKS.discussion,
        times: [time(-12, 19, 20)],
        isOnline: true,
        availableOnline: true,
        interpretations: rows('interpretationType', detail.captioned),
        series: rows('series', SERIES_IDS.lateQuestions),
      },
    },
    {
      id: 'aGp0YREAACIAe4Wg',
      title: 'Make a paper wing',
      caption: 'Fold, cut and paint something that might fly.',
      motif: 'moth',
      text: `Borrow your colours from [a book of tropical insects](${url.merian}). Aprons provided.`,
      data: {
        format: FORMAT_LINKS.workshop,
        times: [time(-6, 11, 13), time(8, 11, 13, { isFullyBooked: 'yes' }), time(36, 11, 13)],
        locations: rows('location', detail.classroom),
        audiences: rows('audience', detail.families),
        series: rows('series', SERIES_IDS.handsOn),
        cost: '£4',
      },
    },
    {
      id: 'aGp0axEAACEAe5Tc',
      title: 'Please touch',
      caption: 'Meet a dozen objects with your fingertips.',
      motif: 'rings',
      text: 'A guide describes each replica while you turn it over.',
      data: {
        format: FORMAT_LINKS.walk,
        times: [time(17, 14, 15)],
        locations: rows('location', detail.gallery),
        interpretations: rows('interpretationType', detail.described),
      },
    },
    {
      id: 'aGp0dBEAACMAe6Od',
      title: 'Open doors day',
      caption: 'The whole building joins in, and all of it is free.',
      motif: 'streets',
      text: 'Drop in for an hour, or stay until we turn off the lamps.',
      data: {
        format: FORMAT_LINKS.festival,
        times: [time(saturday, 10, 18)],
        schedule: rows('event', PRINTING, SINGING),
      },
    },
    {
      id: PRINTING,
      tags: ['delist'],
      title: 'Print your own poster',
      caption: 'Wooden type, a roller and a steady arm.',
      motif: 'title',
      text: 'Set a slogan and pull it on our table press.',
      data: {
        times: [time(saturday, 10, 13)],
        locations: rows('location', detail.classroom),
        audiences: rows('audience', detail.families, detail.young),
      },
    },
    {
      id: SINGING,
      tags: ['delist'],
      title: 'A scratch choir',
      caption: 'Learn a round in ten minutes.',
      motif: 'waves',
      text: 'No reading of music is needed.',
      data: {
        times: [time(saturday, 16, 17)],
        locations: rows('location', detail.theatre),
        interpretations: rows('interpretationType', detail.signed),
      },
    },
  ];

  return listings.map(({ id, type = 'events', title, caption, motif, text, tags, data }) => {
    const uid = title.toLowerCase().replace('?', '').replaceAll(' ', '-');
    return prismicDocument({
      id,
      type,
      uid,
      tags,
      published: '2024-03-01T10:00:00Z',
      // Its times move each day, and a poll goes by this date.
      updated: new Date(timeOn(today)).toISOString(),
      data: {
        title: heading(title),
        promo: promo(caption, plate(origin, motif, uid)),
        body: [textSlice(text)],
        ...data,
      },
    });
  });
}
