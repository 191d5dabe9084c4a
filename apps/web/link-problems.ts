import type { LinkProblem } from '../../libs/reports/link-problems.ts';
import { createElement } from './dom.ts';
import css from './marks.css';

const MARK = 'data-link-problem';

let sheet: CSSStyleSheet | undefined;

export function describeProblem({ advice, changeTo }: LinkProblem): string {
  return changeTo ? `${advice} Change it to ${changeTo}` : advice;
}

/** The part of `url` after `workId`. */
const getSuffix = (url: string, workId = '') => url.toLowerCase().split(workId.toLowerCase()).pop();

/** Selects the problem for `href` among one Work's. A site may have rewritten all but the suffix. */
export function selectProblem(problems: LinkProblem[], href: string): LinkProblem | undefined {
  return (
    problems.find(({ url }) => url === href) ??
    problems.find(({ url, workId }) => getSuffix(url, workId) === getSuffix(href, workId)) ??
    problems[0]
  );
}

/** Marks one of the page's own links, or clears its mark. */
export function markLink(link: Element, problem: LinkProblem | undefined): void {
  if (!problem) return link.removeAttribute(MARK);
  link.setAttribute(MARK, problem.problem);
  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(css);
  const { adoptedStyleSheets } = link.getRootNode() as Document;
  if (!adoptedStyleSheets.includes(sheet)) adoptedStyleSheets.push(sheet);
}

/** Lists every problem, since a credit or archive card may not be a link on the page. */
export function createProblemList(problems: LinkProblem[]): (Node | string)[] {
  if (problems.length === 0) return ['Links were checked: no problems.'];
  const items = problems.map((problem) =>
    createElement(
      'li',
      '',
      createElement('b', '', problem.words ? `“${problem.words}”` : problem.url),
      describeProblem(problem),
      createElement('small', '', problem.where),
    ),
  );
  return [
    createElement('b', '', 'Links to check before publishing'),
    createElement('ul', '', ...items),
  ];
}
