import { toItems, Type, type Fields, type Follow, type Static } from '../../config/index.ts';
import { labelSchema, toLabel } from './display-parts.ts';

export const Agent = Type.Object(
  {
    type: Type.Unsafe<'Person' | 'Organisation'>({
      type: 'string',
      enum: ['Person', 'Organisation'],
    }),
    id: Type.String(),
    label: Type.String(),
  },
  { title: 'Agent' },
);

export const Contributors = Type.Array(
  Type.Object({
    type: Type.Literal('Contributor'),
    contributor: Type.Optional(Agent),
    role: Type.Optional(labelSchema('EditorialContributorRole')),
  }),
);

/** Converts the `contributors` group, skipping rows that have neither a contributor nor a role. */
export function toContributors(data: Fields, follow: Follow): Static<typeof Contributors> {
  return toItems(data.contributors).flatMap((row) => {
    const [agent, role] = [follow(row.contributor), follow(row.role)];
    if (!agent && !role) return [];
    const type = agent?.type === 'organisations' ? 'Organisation' : 'Person';
    return {
      type: 'Contributor' as const,
      contributor: agent && toLabel(type, agent),
      role: role && toLabel('EditorialContributorRole', role),
    };
  });
}
