import { text } from 'node:stream/consumers';
import { parseAddressableId, getPrismicId } from '../../libs/addressables/keys.ts';
import { OperationalError } from '../../libs/errors.ts';
import { LIMITS } from '../../libs/limits.ts';
import { toPrintable } from './output.ts';

const PROBLEMS_SHOWN = 20;
const PRISMIC_ID_LENGTH = 16;

export interface IdKind {
  name: string;
  parse(word: string, isArgument: boolean): string | undefined;
}

export const PRISMIC_IDS: IdKind = {
  name: 'Prismic id',
  parse(word, isArgument) {
    // A column heading, a word of prose and a mistyped option are all made of an id's characters.
    const isProse = !isArgument && /^([A-Za-z][a-z_]*|[A-Z_]+)$/.test(word);
    const isOption = /^(--.*|-.?|-?(all|full|wait|json|help))$/.test(word);
    if ((isProse || isOption) && word.length !== PRISMIC_ID_LENGTH) return undefined;
    const id = parseAddressableId(word);
    return id && getPrismicId(id.key);
  },
};

/** The ids in the arguments, where `-` stands for standard input. All are good, or it throws. */
export async function readIds(args: string[], kind: IdKind): Promise<string[]> {
  const lines = args.filter((arg) => arg !== '-' && arg !== '--').map((line) => ({ line }));
  const input = args.includes('-') ? await text(process.stdin) : '';
  if (input.includes('\0'))
    throw new OperationalError('The input is not UTF-8 text. Save it as UTF-8.');
  const numbered = input
    .split(/\r\n|[\r\n\u2028\u2029]/)
    .map((line, n) => ({ line, number: n + 1 }));
  return parseIds([...lines, ...numbered], kind);
}

function parseIds(lines: { line: string; number?: number }[], kind: IdKind): string[] {
  const ids = new Set<string>();
  const problems: string[] = [];

  for (const { line, number } of lines) {
    const words = line.replace(/\p{Cf}/gu, '').split(/[\s"“”<>[\]]+/);
    const bad = words.flatMap((word) => {
      let isInQuery = false;
      return word.split(/[,;]/).filter((part) => {
        const bare = part.replace(/^['‘’`]+|(?<!['‘’`])['‘’`]+$/g, '');
        const id = kind.parse(bare, !number);
        if (id) ids.add(id);
        // What follows a comma in a URL's query is still the URL.
        const isBad = bare !== '' && !id && !isInQuery;
        isInQuery ||= id !== undefined && /[?#]/.test(bare);
        return isBad;
      });
    });
    if (bad.length === 0) continue;
    const problem = number
      ? `Line ${number} holds something that is no`
      : 'This is no option and no';
    problems.push(`${problem} ${kind.name}: ${toPrintable(line).trim().slice(0, 200)}`);
  }

  if (problems.length > 0) {
    const more =
      problems.length > PROBLEMS_SHOWN ? [`…and ${problems.length - PROBLEMS_SHOWN} more.`] : [];
    throw new OperationalError(
      [...problems.slice(0, PROBLEMS_SHOWN), ...more, 'Nothing was queued.'].join('\n'),
    );
  }
  if (ids.size === 0) throw new OperationalError(`No ${kind.name} was given. Nothing was queued.`);
  if (ids.size > LIMITS.idsPerRequest) {
    throw new OperationalError(
      `${ids.size} ids are over the limit of ${LIMITS.idsPerRequest}. \`reindex\` alone reads everything.`,
    );
  }
  return [...ids];
}
