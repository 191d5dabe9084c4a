import { createHash } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import type { Fields } from '../../../libs/prismic/document.ts';
import { image } from './fields.ts';
import { MOTIFS, type Motif } from './motifs.ts';

const SHAPES = { portrait: [360, 450], square: [440, 440], wide: [800, 450] } as const;
export type Shape = keyof typeof SHAPES;

const PALETTES = [
  { paper: '#f1e9d6', ink: '#33302a', main: '#7f9470', accent: '#b5654a' },
  { paper: '#ece7dc', ink: '#27323a', main: '#7896a3', accent: '#b98a3e' },
  { paper: '#f2e4d5', ink: '#3b2a28', main: '#c39a6b', accent: '#9c4f4a' },
  { paper: '#e4e7db', ink: '#24332f', main: '#62908a', accent: '#b9704f' },
  { paper: '#ede4de', ink: '#322a36', main: '#9a86a0', accent: '#a5683f' },
] as const;

const ALT_TEXT: Record<Motif, string> = {
  sprig: 'A botanical plate of a leafy stem with one flower.',
  cells: 'Cells crowded into the round field of a microscope.',
  rings: 'An anatomical cross-section with lettered layers.',
  rose: 'A circular chart of twelve wedges of different lengths.',
  streets: 'A street plan with dark bars clustered around one corner.',
  neurons: 'An ink drawing of a nerve cell that branches like a tree.',
  moth: 'A moth with its spotted wings spread.',
  waves: 'Nine traces that rise and fall like a pulse.',
  title: 'The title page of an old book.',
};

/** `name` is lower-case words joined by hyphens. It seeds the drawing, and a title page prints it. */
export function imageUrl(origin: string, motif: Motif, name: string, shape: Shape): string {
  return `${origin}/images/${shape}/${motif}/${name}.svg`;
}

/** A Prismic image field that shows a drawn plate. */
export function plate(origin: string, motif: Motif, name: string, copyright?: string): Fields {
  return image({
    url: imageUrl(origin, motif, name, 'wide'),
    squareUrl: imageUrl(origin, motif, name, 'square'),
    alt: ALT_TEXT[motif],
    copyright,
  });
}

/** Draws the sample's pictures on request, so that the demo needs no network and no image files. */
export function serveSampleImages(app: FastifyInstance): void {
  app.get<{ Params: { shape: Shape; motif: Motif; file: string } }>(
    '/images/:shape/:motif/:file',
    async ({ params: { shape, motif, file } }, reply) => {
      // The name is printed into the SVG, so it may hold no markup.
      const name = /^([a-z0-9-]+)\.svg$/.exec(file)?.[1];
      if (!name || !Object.hasOwn(SHAPES, shape) || !Object.hasOwn(MOTIFS, motif)) {
        return reply.callNotFound();
      }
      return reply
        .type('image/svg+xml')
        .header('cache-control', 'public, max-age=3600')
        .send(draw(motif, name, shape));
    },
  );
}

function draw(motif: Motif, name: string, shape: Shape): string {
  const [width, height] = SHAPES[shape];
  const palette = PALETTES[Math.floor(seeded(name)(0, PALETTES.length))] ?? PALETTES[0];
  const figure = (seed: string, transform: string) =>
    `<g transform="${transform}">${MOTIFS[motif]({ ...palette, between: seeded(seed), words: name.split('-') })}</g>`;
  const frame = (inset: number) =>
    `x="${inset - width / 2}" y="${inset - height / 2}" width="${width - 2 * inset}" height="${height - 2 * inset}"`;
  // A wide plate has room for a smaller study on each side.
  const studies = (shape === 'wide' ? [-280, 280] : []).map((x) =>
    figure(`${name}${x}`, `translate(${x}) scale(.48)`),
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"
    viewBox="${-width / 2} ${-height / 2} ${width} ${height}" fill="none" stroke="${palette.ink}" stroke-linejoin="round">
    <style>text{fill:${palette.ink};stroke:none;font-family:Georgia,serif;text-anchor:middle}</style>
    <rect ${frame(0)} fill="${palette.paper}" stroke="none"/><rect ${frame(12)} opacity=".45"/>
    ${figure(name, `scale(${shape === 'portrait' ? 0.88 : 1})`)}${studies.join('')}</svg>`
    .replace(/(\.\d\d)\d+/g, '$1')
    .replace(/\s+/g, ' ');
}

/** A linear congruential generator, so that a name always draws the same picture. */
function seeded(seed: string): (min: number, max: number) => number {
  let state = createHash('sha256').update(seed).digest().readUInt32BE();
  return (min, max) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return min + (state / 2 ** 32) * (max - min);
  };
}
