import {
  toFields,
  followEach,
  isFields,
  NullableText,
  toText,
  Type,
  type Fields,
  type Follow,
  type Linked,
  type Static,
  type TLiteral,
  type TObject,
  type TString,
} from '../../config/index.ts';
import { getPromo } from './promo.ts';

export function labelSchema<Name extends string>(
  title: Name,
): TObject<{ type: TLiteral<Name>; id: TString; label: TString }> {
  return Type.Object(
    { type: Type.Literal(title), id: Type.String(), label: Type.String() },
    { title },
  );
}

export function toLabel<Name extends string>(
  type: Name,
  { id, data }: Linked,
): { type: Name; id: string; label: string } {
  return { type, id, label: toText(data.title) ?? toText(data.name) ?? '' };
}

export function listContributorNames({ data }: Linked, follow: Follow): string[] {
  return followEach(data.contributors, 'contributor', follow).flatMap(
    (contributor) => toText(contributor.data.name) ?? [],
  );
}

const crop = {
  url: Type.String(),
  dimensions: Type.Object({ width: Type.Number(), height: Type.Number() }),
  alt: Type.Optional(NullableText),
  copyright: Type.Optional(NullableText),
};
const Crop = Type.Optional(Type.Partial(Type.Object(crop), { title: 'ImageCrop' }));

export const PrismicImage = Type.Object(
  { type: Type.Literal('PrismicImage'), ...crop, '32:15': Crop, '16:9': Crop, square: Crop },
  { title: 'PrismicImage', description: 'The promo image, with all that Prismic gives for it.' },
);

export function getPrismicImage(data: Fields): Static<typeof PrismicImage> | undefined {
  const image = toFields(getPromo(data).image);
  if (!isFields(image.dimensions)) return undefined;
  return { ...image, type: 'PrismicImage' } as Static<typeof PrismicImage>;
}
