import { Type, type Static } from 'typebox';
import { LinkedWork } from '../works/linked-work.ts';

const createOptionalString = (description: string) => Type.Optional(Type.String({ description }));
export const NullableText = Type.Unsafe<string | null>({ type: ['string', 'null'] });

export const CommonFields = Type.Object({
  id: Type.String({ description: 'The Prismic id.' }),
  uid: NullableText,
  lang: createOptionalString('The Prismic locale, such as en-gb.'),
  title: Type.String({ description: 'Empty if the page has none.' }),
  description: createOptionalString('A short summary.'),
  publicationDate: createOptionalString('In Prismic’s format: 2025-04-24T10:55:24+0000.'),
  image: Type.Optional(Type.Object({ url: Type.String(), alt: Type.Optional(Type.String()) })),
  linkedWorks: Type.Array(LinkedWork, { description: 'In order of first appearance.' }),
});

/** The fields that only some content types have. */
export const TypeFields = Type.Object({
  format: Type.String(),
  contributors: createOptionalString('Names joined by commas.'),
  times: Type.Optional(
    Type.Object(
      { start: Type.String(), end: Type.String() },
      { description: 'The earliest start and the latest end, of times that have both.' },
    ),
  ),
  dates: Type.Object({ start: NullableText, end: NullableText }),
  highlightTourType: Type.String({ enum: ['audio', 'bsl'] }),
  tags: Type.Array(Type.String()),
});
export type TypeFieldName = keyof Static<typeof TypeFields>;

/** The fields of every member of AddressableSchema, for code that handles all content types alike. */
export type Addressable = { type: string } & Static<typeof CommonFields> &
  Partial<Static<typeof TypeFields>>;
