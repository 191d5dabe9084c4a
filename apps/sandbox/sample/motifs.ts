/** What a motif draws with. It draws around the origin, within about 180 units of it. */
export interface Pen {
  /** The next seeded number from `min` up to `max`. */
  between: (min: number, max: number) => number;
  paper: string;
  ink: string;
  main: string;
  accent: string;
  words: string[];
}

const repeat = (count: number, draw: (index: number) => string) =>
  Array.from({ length: Math.round(count) }, (_, index) => draw(index)).join('');

const polar = (radius: number, degrees: number): [number, number] => [
  radius * Math.cos((degrees * Math.PI) / 180),
  radius * Math.sin((degrees * Math.PI) / 180),
];

function sprig({ between, main, accent, paper }: Pen): string {
  const bend = between(-45, 45);
  const width = between(14, 26);
  const petals = Math.round(between(5, 10));
  const leaves = repeat(9, (index) => {
    const t = 0.1 + index * 0.08;
    const angle = (index % 2 ? -150 : -30) + between(-14, 14);
    const veins = repeat(
      4,
      (vein) => `M${28 + vein * 14} ${-width / 3}l-9 ${width / 3} 9 ${width / 3}`,
    );
    return `<g transform="translate(${4 * bend * t * (1 - t)} ${170 - 290 * t}) rotate(${angle})
      scale(${1.35 - t})"><path d="M8 0Q45 ${-width * 1.5} 100 0Q45 ${width * 1.5} 8 0" fill="${main}"
      fill-opacity="${between(0.55, 0.9)}"/><path d="M0 0H94${veins}" stroke-width=".6"/></g>`;
  });
  const flower = repeat(
    petals,
    (index) =>
      `<ellipse cx="25" rx="20" ry="9" fill="${accent}" transform="rotate(${(index * 360) / petals})"/>`,
  );
  return `<path d="M0 170Q${bend * 2} 25 0-120" stroke-width="2.5"/>${leaves}
    <g transform="translate(0 -125)">${flower}<circle r="9" fill="${paper}"/></g>`;
}

function cells({ between, main, accent, ink, paper }: Pen): string {
  const size = between(13, 19);
  // A sunflower spiral packs evenly without looking like a grid.
  const field = repeat((150 / size) ** 2 * 0.8, (index) => {
    const [x, y] = polar(size * 1.04 * Math.sqrt(index + 0.5), index * 137.5);
    return `<g transform="translate(${x} ${y}) rotate(${between(0, 180)})">
      <ellipse rx="${size * between(0.8, 1)}" ry="${size * between(0.65, 0.85)}"
      fill="${between(0, 1) < 0.15 ? accent : main}" fill-opacity="${between(0.25, 0.75)}"/>
      <circle cx="${between(0, 5)}" r="${between(1.5, 3)}" fill="${ink}" stroke="none"/></g>`;
  });
  return `<circle r="168" fill="${ink}"/><circle r="159" fill="${paper}"/>${field}<circle r="174"/>`;
}

function rings({ between, main, accent, paper }: Pen): string {
  const phase = between(0, 6);
  const lobes = Math.round(between(3, 7));
  const layers = repeat(8, (layer) => {
    const outline = repeat(120, (step) => {
      const swell = 1 + (0.012 + layer * 0.012) * Math.sin((lobes * step * Math.PI) / 60 + phase);
      return `${polar((150 - layer * 18) * swell, step * 3).join()} `;
    });
    return `<polygon points="${outline}" fill="${[main, paper, accent, paper][layer % 4]}" fill-opacity=".75"/>`;
  });
  const hatching = repeat(
    90,
    (step) => `M${polar(100, step * 4).join()}L${polar(128, step * 4).join()}`,
  );
  const labels = repeat(5, (index) => {
    const angle = index * 72 + phase * 20;
    const [x, y] = polar(172, angle);
    return `<path d="M${polar(20 + index * 26, angle).join()}L${polar(162, angle).join()}"/>
      <text x="${x}" y="${y + 4}" font-size="14" font-style="italic">${'abcde'[index]}</text>`;
  });
  return `${layers}<path d="${hatching}" stroke-width=".4"/>${labels}`;
}

function rose({ between, main, accent, ink }: Pen): string {
  const wedges = repeat(12, (month) => {
    const reach = 55 + 110 * Math.sin(((month + 1) * Math.PI) / 13) ** 2 * between(0.75, 1);
    const wedge = (radius: number, fill: string) =>
      `<path d="M0 0H${radius}A${radius} ${radius} 0 0 1 ${polar(radius, 30).join()}Z" fill="${fill}"
      fill-opacity=".75" transform="rotate(${month * 30 + 60})"/>`;
    return (
      wedge(reach, main) + wedge(reach * between(0.35, 0.55), accent) + wedge(reach * 0.2, ink)
    );
  });
  return `<circle r="172"/><circle r="115" stroke-dasharray="2 5"/>${wedges}`;
}

function streets({ between, main, accent, ink }: Pen): string {
  const blocks = repeat(36, (index) => {
    const [x, y] = [(index % 6) * 50 - 146, Math.floor(index / 6) * 50 - 146];
    const nearness = 1 - Math.hypot(x + 21, y + 21) / 170;
    const marks = repeat(
      Math.max(0, nearness * between(3, 9)),
      (mark) => `M${x + 4 + mark * 5} ${y}v${between(5, 30) * nearness}`,
    );
    return `<rect x="${x}" y="${y}" width="${between(35, 44)}" height="${between(35, 44)}" fill="${main}"
      fill-opacity="${between(0.15, 0.5)}"/><path d="${marks}" stroke="${ink}" stroke-width="3"/>`;
  });
  return `<g transform="rotate(${between(-12, 12)})">${blocks}<circle r="8" fill="${accent}"/></g>`;
}

function neurons({ between, accent, main }: Pen): string {
  const branch = (x: number, y: number, angle: number, length: number, depth: number): string => {
    const [dx, dy] = polar(length, angle);
    const fork = (turn: number) =>
      branch(
        x + dx,
        y + dy,
        angle + turn * between(10, 38),
        length * between(0.66, 0.84),
        depth - 1,
      );
    return `<path d="M${x} ${y}q${dx / 2 + between(-5, 5)} ${dy / 2} ${dx} ${dy}"
      stroke-width="${0.4 + depth * 0.45}"/>${depth ? fork(-1) + fork(1) : ''}`;
  };
  return `<circle r="172" fill="${main}" fill-opacity=".25" stroke="none"/>${branch(0, 95, -90, 62, 7)}
    <path d="M0 110q${between(-30, 30)} 30 0 60"/><ellipse cy="102" rx="12" ry="17" fill="${accent}"/>`;
}

function moth({ between, main, accent, paper, ink }: Pen): string {
  const [tip, tail] = [between(-135, -95), between(110, 150)];
  const veins = repeat(6, (index) => `M6-15L${150 - index * 9} ${tip + 22 + index * 15}`);
  const half = `<path d="M5-5C150-20 135 90 70 ${tail}Q15 90 5-5" fill="${accent}"/>
    <path d="M5-25Q80 ${tip - 15} 170 ${tip}Q165-30 115 12L5 0Z" fill="${main}"/>
    <path d="${veins}M2-55Q12-105 38-120" stroke-width=".7"/>
    <circle cx="105" cy="-52" r="${between(12, 22)}" fill="${paper}"/><circle cx="105" cy="-52" r="6" fill="${ink}"/>
    <circle cx="68" cy="58" r="${between(8, 16)}" fill="${paper}"/>`;
  return `${half}<g transform="scale(-1 1)">${half}</g><ellipse rx="10" ry="60" fill="${ink}"/>`;
}

function waves({ between, main, accent }: Pen): string {
  return repeat(9, (line) => {
    const [period, height] = [between(5, 11), between(12, 30)];
    const points = repeat(161, (step) => {
      const beat = Math.sin(step / period + line) ** 7 * Math.sin((step * Math.PI) / 160);
      return `${step * 2 - 160},${line * 36 - 144 + beat * height} `;
    });
    return `<polyline points="${points}" fill="${line % 3 === 1 ? accent : main}" fill-opacity=".8"/>`;
  });
}

function title({ words, accent, main, between }: Pen): string {
  const lines = words.slice(0, 4).map((word, index) => {
    const size = word.length <= 3 ? 16 : Math.min(36, 270 / word.length);
    return `<text y="${-112 + index * 36}" font-size="${size}" letter-spacing="2"
      ${word.length > 6 ? `style="fill:${accent}"` : ''}>${word.toUpperCase()}</text>`;
  });
  const petals = Math.round(between(3, 7));
  const device = repeat(
    petals,
    (index) =>
      `<ellipse rx="34" ry="9" fill="${main}" fill-opacity=".4" transform="rotate(${(index * 180) / petals})"/>`,
  );
  return `<rect x="-135" y="-175" width="270" height="350"/>${lines.join('')}
    <g transform="translate(0 68)">${device}<circle r="40"/></g>
    <path d="M-100 14H100M-100 124H100"/><path d="M-70 140H70M-45 152H45" stroke-width="3" stroke-dasharray="16 4 7 4" opacity=".5"/>`;
}

export const MOTIFS = { sprig, cells, rings, rose, streets, neurons, moth, waves, title };
export type Motif = keyof typeof MOTIFS;
