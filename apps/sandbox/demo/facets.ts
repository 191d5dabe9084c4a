import { uniqBy } from 'es-toolkit';
import { html } from 'ghtml';

export type Aggregations = Record<
  string,
  { buckets: { count: number; data: { id?: string; value?: boolean; label: string } }[] }
>;

export interface Choice {
  value: string;
  label: string;
  count?: number;
}

export interface FilterGroup {
  /** The API's parameter. */
  name: string;
  heading: string;
  choices: Choice[];
  /** Shown when they are selected but missing from `choices`. */
  emptyChoices?: Choice[];
  /** Choosing one replaces another. Without this, choices add up. */
  isSingle?: boolean;
}

export function getChoices(aggregations: Aggregations | undefined, name: string): Choice[] {
  return (aggregations?.[name]?.buckets ?? []).map(({ count, data }) => ({
    value: data.id ?? String(data.value),
    label: data.label,
    count,
  }));
}

/** Each choice is a link that turns it on or off, so the page needs no script. */
export function renderFilters(
  path: string,
  params: URLSearchParams,
  groups: FilterGroup[],
): string {
  const getSelected = (name: string) => params.getAll(name).join().split(',').filter(Boolean);

  /** Adds any selected value that has no bucket, so that an active filter can always be removed. */
  function includeSelected(group: FilterGroup): FilterGroup {
    const selected = getSelected(group.name).map(
      (value) =>
        group.emptyChoices?.find((choice) => choice.value === value) ?? { value, label: value },
    );
    return { ...group, choices: uniqBy([...group.choices, ...selected], ({ value }) => value) };
  }

  function renderChoice({ name, isSingle }: FilterGroup, { value, label, count }: Choice): string {
    const chosen = getSelected(name);
    const isOn = chosen.includes(value);
    const others = isSingle ? [] : chosen.filter((other) => other !== value);
    const next = new URLSearchParams(params);
    next.delete('page');
    next.set(name, (isOn && !isSingle ? others : [...others, value]).join());
    if (!next.get(name)) next.delete(name);
    return html`<li>
      <a href="${path}?${next.toString()}#results" aria-current="${isOn}">
        ${label} !${count === undefined ? '' : html`<span>${count}</span>`}
      </a>
    </li>`;
  }

  const sections = groups
    .map(includeSelected)
    .filter(({ choices }) => choices.length > 0)
    .map(
      (group) =>
        html`<h2>${group.heading}</h2>
          <ul>
            !${group.choices.map((choice) => renderChoice(group, choice))}
          </ul>`,
    );
  return html`<nav id="filters" class="filters" aria-label="Filters">
    !${sections}
    <p><a href="${path}">Start again</a></p>
  </nav>`;
}
