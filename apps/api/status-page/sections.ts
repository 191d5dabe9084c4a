import { html } from 'ghtml';
import type { FailedItem, Status } from '../../../libs/reports/status.ts';
import {
  formatAge,
  formatProgress,
  formatSeconds,
  formatNumber,
} from '../../../libs/reports/status/format.ts';
import { renderMessage, renderCommandHelp } from './commands.ts';

const KINDS: Record<FailedItem['name'], string> = {
  enrich: 'Page',
  'update-work': 'Work',
  scan: 'Scan',
};

const note = (text: string) => html`<p class="note">${text}</p>`;
const unknown = (service: string) => note(`Unknown, since the ${service} cannot be read.`);

function section(id: string, heading: string, content: string): string {
  return html`<section id="${id}" data-live>
    <h2>${heading}</h2>
    !${content}
  </section>`;
}

function toList(rows: [term: string, value: string][]): string {
  return html`<dl>
    !${rows.map(
      ([term, value]) =>
        html`<div>
          <dt>${term}</dt>
          <dd>${value}</dd>
        </div>`,
    )}
  </dl>`;
}

function toProblems({ diagnoses }: Status): string {
  const items = diagnoses.map(
    ({ title, cause, advice }) =>
      html`<article>
        <h2>${title}</h2>
        <p>!${renderMessage(cause)}</p>
        <p><strong>What to do:</strong> !${renderMessage(advice)}</p>
      </article>`,
  );
  return html`<div id="problems" data-live>!${items}</div>`;
}

function toFreshness(status: Status): string {
  if (!status.index) return unknown('store');
  return toList([
    ['Last good poll of Prismic', formatAge(status.lastGoodPoll)],
    ['Last good poll of the Catalogue', formatAge(status.lastGoodSweep)],
    ['Last good full run', formatAge(status.lastGoodFullRun)],
  ]);
}

function toRuns({ runs }: Status): string {
  if (!runs) return unknown('queue');
  if (runs.length === 0) return note('No scan is running.');
  return runs
    .map((run) => {
      // A bar with no value shows that its end is not known.
      const value = run.total > 0 ? html`max="${run.total}" value="${run.done}"` : '';
      return html`<label class="run">
        <span>${run.title}</span> <span>${formatProgress(run)}</span>
        <progress !${value}></progress>
      </label>`;
    })
    .join('');
}

function toWorkers({ workers }: Status): string {
  if (!workers) return unknown('queue');
  if (workers.length === 0) return note('None.');
  return toList(workers.map((worker) => [worker.id, `seen ${formatAge(worker)}`]));
}

function toQueues({ queues }: Status): string {
  if (!queues) return unknown('queue');
  return toList(
    Object.entries(queues).map(([name, { waiting, active, isPaused }]) => [
      name,
      `${isPaused ? 'paused, ' : ''}${formatNumber(waiting)} waiting, ${formatNumber(active)} active`,
    ]),
  );
}

function toIndex({ index, counts }: Status): string {
  if (!index || !counts) return unknown('store');
  return toList([
    ['Pages listed in /all', formatNumber(counts.listed)],
    ['Records, including venues and unlisted pages', formatNumber(counts.addressables)],
    ['Works', formatNumber(counts.works)],
    ['Prismic repository', index.repository],
    ['Live index', `${index.name}, format ${index.format}`],
    ...index.rebuilding.map((name): [string, string] => ['Being built', name]),
  ]);
}

function toFailures({ failures }: Status): string {
  if (!failures) return unknown('store');
  const { total, jobs } = failures;
  if (total === 0) return note('None.');
  const items = jobs.map((item) => {
    const { name, id, title, reason, retriesItself, nextTryInSeconds } = item;
    const next = retriesItself
      ? `Next try in ${formatSeconds(nextTryInSeconds)}`
      : 'Needs a person';
    const what = name === 'scan' || !title ? KINDS[name] : `${KINDS[name]} ${id}`;
    return html`<li>
      <div><bdi>${title || id}</bdi><small>${what}</small></div>
      <div>!${renderMessage(reason)}<small>Failed ${formatAge(item)}. ${next}.</small></div>
    </li>`;
  });
  const more =
    total > jobs.length ? note(`These are ${jobs.length} of ${formatNumber(total)}.`) : '';
  return html`!${more}
    <ul>
      !${items}
    </ul>`;
}

export function toSections(status: Status): string[] {
  return [
    toProblems(status),
    section('freshness', 'Freshness', toFreshness(status)),
    section('runs', 'Running now', toRuns(status)),
    section('workers', 'Workers', toWorkers(status)),
    section('queues', 'Queues', toQueues(status)),
    section('failures', 'Failed items', toFailures(status)),
    section('index', 'Index', toIndex(status)),
    section('commands', 'Running a command', renderCommandHelp()),
  ];
}
