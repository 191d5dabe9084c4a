import { NullableText, Type, type Static } from '../../../config/index.ts';
import { Contributors } from '../contributors.ts';
import { labelSchema, PrismicImage } from '../display-parts.ts';

export const EventFormat = labelSchema('EventFormat');
export const EventAttendance = labelSchema('EventAttendance');
export const EventAudience = labelSchema('EventAudience');
export const EventInterpretation = labelSchema('EventInterpretation');
export const EventPlace = labelSchema('EventPlace');
export const EventSeries = labelSchema('EventSeries');
export const EventTimespan = labelSchema('EventTimespan');

export const OnlineAvailability = Type.Object(
  { type: Type.Literal('OnlineAvailabilityBoolean'), value: Type.Boolean(), label: Type.String() },
  { title: 'OnlineAvailabilityBoolean' },
);

export const Permanence = Type.Object(
  { type: Type.Literal('PermanenceBoolean'), value: Type.Boolean(), label: Type.String() },
  { title: 'PermanenceBoolean' },
);

const optionalText = (description: string) => Type.Optional(Type.String({ description }));
const instant = optionalText('In UTC: 2025-06-07T13:00:00.000Z.');

const EventTime = Type.Object({
  startDateTime: instant,
  endDateTime: instant,
  isFullyBooked: Type.Object({ inVenue: Type.Boolean(), online: Type.Boolean() }),
});
export type EventTime = Static<typeof EventTime>;

export const Event = Type.Object(
  {
    type: Type.Literal('Event'),
    id: Type.String({ description: 'The Prismic id.' }),
    uid: NullableText,
    title: Type.String(),
    image: Type.Optional(PrismicImage),
    times: Type.Array(EventTime, {
      description: 'Its own, then those of each event in its schedule.',
    }),
    schedule: Type.Optional(
      Type.Array(
        Type.Object({ id: Type.String(), title: Type.String(), times: Type.Array(EventTime) }),
        { description: 'The events within it. Absent if there are none.' },
      ),
    ),
    isExhibition: Type.Boolean(),
    format: EventFormat,
    locations: Type.Object({
      type: Type.Literal('EventLocations'),
      isOnline: Type.Boolean(),
      places: Type.Optional(Type.Array(EventPlace)),
      attendance: Type.Array(EventAttendance),
    }),
    interpretations: Type.Array(EventInterpretation),
    audiences: Type.Array(EventAudience),
    series: Type.Array(
      Type.Object({
        id: Type.String(),
        title: Type.String(),
        contributors: Type.Array(Type.String()),
      }),
    ),
    isAvailableOnline: Type.Boolean({ description: 'It can be caught up with afterwards.' }),
    isPermanent: Type.Boolean({ description: 'True only for a permanent exhibition.' }),
    statusOverride: optionalText('Exhibitions: text to show instead of a status from the dates.'),
    cost: optionalText('Events: the price, as the editor wrote it.'),
    contributors: Contributors,
    promo: Type.Optional(
      Type.Object(
        {
          caption: Type.Optional(Type.String()),
          link: optionalText('Overrides the link of a card. As the editor wrote it.'),
        },
        { description: 'Absent if it has neither a caption nor a link.' },
      ),
    ),
  },
  { title: 'Event' },
);
export type Event = Static<typeof Event>;
