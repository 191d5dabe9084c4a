import { deburr, pascalCase, pick, uniqBy } from 'es-toolkit';
import { Type, type TObject, type TSchema } from 'typebox';
import { CommonFields, TypeFields, type Addressable } from './addressable.ts';
import type { ContentType, ContentTypes } from './content-type.ts';

/** A component name must be ASCII. */
const toSchemaTitle = (label: string) =>
  `Addressable${pascalCase(deburr(label)).replace(/\W/gu, (character) => String(character.codePointAt(0)))}`;

function createMemberSchema({ label, formatType, defaultFormat, fieldNames = [] }: ContentType) {
  const { format } = TypeFields.properties;
  return Type.Object(
    {
      type: Type.Literal(label),
      ...CommonFields.properties,
      ...(formatType && { format: defaultFormat ? format : Type.Optional(format) }),
      ...pick(TypeFields.properties, fieldNames),
    },
    { title: toSchemaTitle(label) },
  );
}

/** `members` has one schema for each value of `type`. */
export function createAddressableSchemas(contentTypes: ContentTypes): {
  members: TObject[];
  union: TSchema;
} {
  const types = uniqBy([...contentTypes.values()], ({ label }) => label);
  const members = types.map(createMemberSchema);
  const mapping = types.map(
    ({ label }) => [label, `#/components/schemas/${toSchemaTitle(label)}`] as const,
  );
  const union = Type.Unsafe<Addressable>({
    title: 'Addressable',
    oneOf: members,
    discriminator: { propertyName: 'type', mapping: Object.fromEntries(mapping) },
  });
  return { members, union };
}
