import type { Sort, Span } from '../../search/list-query.ts';
import type { Predicate, Window } from '../../search/predicate.ts';
import type { IndexReader, Member } from './index-reader.ts';

function compileWindow({ startsBefore, endsAfter = -Infinity, endsBy = Infinity }: Window) {
  return ({ start = Infinity, end }: Span) =>
    end > endsAfter && end <= endsBy && (startsBefore === undefined || start < startsBefore);
}

export function compilePredicate(
  index: IndexReader,
  predicate: Predicate,
): (member: Member) => boolean {
  switch (predicate.is) {
    case 'anyOf': {
      const { field, values } = predicate;
      if (field === 'linkedWorks' || field === 'lang') {
        const rows = new Set(index.findMentioningRows(field === 'lang' ? field : 'work', values));
        return ({ row }) => rows.has(row);
      }
      const accepted = new Set(values);
      const isAccepted = (term: string) => accepted.has(term);
      return ({ terms }) => terms[field]?.some(isAccepted) === true;
    }
    case 'range': {
      const { from = -Infinity, before = Infinity } = predicate;
      return ({ publicationTime }) => publicationTime >= from && publicationTime < before;
    }
    case 'overlap': {
      const isInWindow = compileWindow(predicate.window);
      return ({ spans }) => spans[predicate.field]?.some(isInWindow) === true;
    }
    case 'listed':
      return ({ isListed }) => isListed;
    case 'not': {
      const passes = compilePredicate(index, predicate.of);
      return (member) => !passes(member);
    }
    case 'all': {
      const parts = predicate.of.map((part) => compilePredicate(index, part));
      return (member) => parts.every((passes) => passes(member));
    }
  }
}

/** Returns a member's sort value. The greatest comes first. */
export function compileSort(sort: Sort): (member: Member) => number {
  const sign = sort.order === 'desc' ? 1 : -1;
  if (!('window' in sort)) return ({ publicationTime }) => sign * publicationTime;
  const isInWindow = compileWindow(sort.window);
  return ({ spans }) => {
    let first = -Infinity;
    for (const span of spans[sort.field] ?? [])
      if (span.start !== undefined && isInWindow(span)) first = Math.max(first, sign * span.start);
    return first;
  };
}
