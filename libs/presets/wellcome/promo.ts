import { toFields, toItems, toText, type Addressable, type Fields } from '../../config/index.ts';

export function getPromo(data: Fields): Fields {
  return toFields(toItems(data.promo)[0]?.primary);
}

/** The promo's square crop, else its main image. */
export function getPromoImage(data: Fields): Addressable['image'] {
  const main = toFields(getPromo(data).image);
  const crop = [toFields(main.square), main].find(({ url }) => typeof url === 'string' && url);
  if (!crop) return undefined;
  const alt = toText(crop.alt) ?? toText(main.alt);
  return { url: crop.url as string, ...(alt && { alt }) };
}
