import { Type, type Static } from 'typebox';
import type { PageLink } from '../addressables/page-links.ts';
import { getFinalResult, type RedirectChains } from '../works/redirect-chain.ts';
import { replaceWorkId, type WorkLinkRules } from '../works/work-link.ts';
import { describePlace } from './link-place.ts';

const ADVICE = {
  merged: 'This Work was merged into another. Update the link.',
  deleted: 'This Work was deleted. Remove the link, or link to another Work.',
  unknown: 'The catalogue has no such Work. Check the id.',
  invalid: 'Copy the link from the Work’s page.',
  unchecked: 'The catalogue has not answered. Leave the link, and look again later.',
};
type Problem = keyof typeof ADVICE;

export const LinkProblem = Type.Object(
  {
    where: Type.String({ description: 'The place in the page, in plain words.' }),
    url: Type.String({ description: 'As the editor wrote it.' }),
    words: Type.Optional(Type.String({ description: 'The linked words, or a credit’s title.' })),
    workId: Type.Optional(Type.String({ description: 'The id in the link, unless invalid.' })),
    problem: Type.Unsafe<Problem>({
      type: 'string',
      enum: Object.keys(ADVICE),
      description: '`unchecked` means that the Catalogue did not answer. The link may be good.',
    }),
    advice: Type.String(),
    changeTo: Type.Optional(Type.String({ description: 'For a merged Work, the new link.' })),
  },
  { title: 'LinkProblem' },
);
export type LinkProblem = Static<typeof LinkProblem>;

/** In page order. `failing` holds the Works whose last answer could not be confirmed. */
export function toLinkProblems(
  links: PageLink[],
  chains: RedirectChains,
  failing: ReadonlySet<string>,
  rules: WorkLinkRules,
): LinkProblem[] {
  return links.flatMap((link) => {
    const fault = findProblem(link, chains, failing, rules);
    if (!fault) return [];
    const { url, words, id: workId } = link;
    return {
      where: describePlace(link),
      url,
      ...(words && { words }),
      ...(workId && { workId }),
      ...fault,
      advice: fault.problem === 'invalid' ? describeInvalidId(rules) : ADVICE[fault.problem],
    };
  });
}

function describeInvalidId({ idDescription }: WorkLinkRules): string {
  return `${idDescription ? `A Work id is ${idDescription}.` : 'This is not a valid Work id.'} ${ADVICE.invalid}`;
}

function findProblem(
  { id, url }: PageLink,
  chains: RedirectChains,
  failing: ReadonlySet<string>,
  rules: WorkLinkRules,
): Pick<LinkProblem, 'problem' | 'changeTo'> | undefined {
  if (!id) return { problem: 'invalid' };
  const end = getFinalResult(chains.get(id));
  if (!end) return { problem: 'unchecked' };
  if (end.state === 'deleted' || end.state === 'unknown') return { problem: end.state };
  if (end.id === id) return failing.has(id) ? { problem: 'unchecked' } : undefined;
  return { problem: 'merged', changeTo: replaceWorkId(url, end.id, rules) };
}
