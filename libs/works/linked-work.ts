import { Type, type Static } from 'typebox';

export const LinkedWork = Type.Object(
  {
    id: Type.String(),
    title: Type.Optional(Type.String({ description: 'Plain text, without formatting tags.' })),
    type: Type.String({ description: 'Work, Collection, Series or Section.' }),
    thumbnailUrl: Type.Optional(Type.String()),
    date: Type.Optional(Type.String({ description: 'The first production date, as a label.' })),
    mainContributor: Type.Optional(Type.String()),
    workType: Type.Optional(Type.String()),
    isOnline: Type.Boolean(),
    redirectedFrom: Type.Optional(
      Type.Array(Type.String(), {
        description: 'Ids that the page links to and that were merged into this Work.',
      }),
    ),
  },
  { title: 'LinkedWork', description: 'A preview of a Work that a page links to.' },
);
export type LinkedWork = Static<typeof LinkedWork>;
