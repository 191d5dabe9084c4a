import { lowerCase, upperFirst } from 'es-toolkit';
import type { PageLink } from '../addressables/page-links.ts';

const SLICE_ZONES = ['body', 'slices'];
const CREDIT = ' (credit)';

/** Fields whose own names would tell an editor nothing. */
const NAMES = new Map([
  ['text', ''],
  ['items', ''],
  ['value', ''],
  ['tasl', ''],
  ['id', 'Work id'],
]);

/** Turns `body #2 > text > text #4` into "Section 2 (text), paragraph 4". */
export function describePlace({ where, heading }: PageLink): string {
  const steps = where
    .replace(CREDIT, '')
    .split(' > ')
    .map((step) => step.split(' #'));
  const parts: string[] = [];

  const [[zone = '', section] = [], [sliceType] = []] = steps;
  if (SLICE_ZONES.includes(zone) && section && sliceType) {
    parts.push(`section ${section} (${lowerCase(sliceType)})`);
    steps.splice(0, 2);
  }
  for (const step of steps) {
    const [name = '', position] = step;
    parts.push(NAMES.get(name) ?? lowerCase(name));
    // A path ends on a position only in rich text. Any other is in a group.
    if (position) parts.push(`${step === steps.at(-1) ? 'paragraph' : 'item'} ${position}`);
  }
  if (where.endsWith(CREDIT)) parts.push('in the credit');
  if (heading) parts.push(`below “${heading}”`);
  return upperFirst(parts.filter(Boolean).join(', '));
}
