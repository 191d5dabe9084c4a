import { setTimeout as sleep } from 'node:timers/promises';
import { html } from 'ghtml';
import { toText, type Fields } from '../../../libs/prismic/document.ts';
import type { CatalogueWork } from '../../../libs/presets/wellcome/work.ts';
import { isVisible, type Content, type SandboxWork } from '../content.ts';
import type { ApiTarget } from '../editor.ts';
import { fetchList } from './content-api.ts';
import { messagePage, renderIntro, type Page } from './layout.ts';
import { workPath } from './links.ts';
import type { DemoDeps } from './routes.ts';

const ARRIVAL_WAIT_MS = 5000;
const INVALID_MERGE_TARGET = 'Choose another Work to merge into.';

/** The forms that let a visitor play the cataloguer. */
export function renderChangeForms(work: CatalogueWork, others: CatalogueWork[]): string {
  const options = others.map(
    ({ id, title }) => html`<option value="${id}">${title ?? id}</option>`,
  );
  return html`<section class="desk" aria-labelledby="desk">
    <h2 id="desk">Change this record</h2>
    <p>
      Each change is made in the sandbox’s catalogue, which sends the real webhook. Open a page that
      cites this Work to see it arrive.
    </p>
    <div class="forms">
      <form method="post" action="${workPath(work.id)}">
        <label for="title">New title</label>
        <div class="control">
          <input id="title" name="title" value="${work.title}" required />
          <button name="action" value="retitle">Retitle</button>
        </div>
      </form>
      <form action="${workPath(work.id)}">
        <label for="into">Merge into</label>
        <div class="control">
          <select id="into" name="into" required>
            <option value="">Choose a Work</option>
            !${options}
          </select>
          <button name="confirm" value="merge">Merge…</button>
        </div>
      </form>
      <form action="${workPath(work.id)}">
        <button class="danger" name="confirm" value="delete">Delete…</button>
      </form>
    </div>
  </section>`;
}

function renderConfirmation(
  id: string,
  question: string,
  consequence: string,
  controls: string,
): Page {
  const form = html`<form class="choice" method="post" action="${workPath(id)}">
    !${controls}
    <a href="${workPath(id)}">Keep it</a>
  </form>`;
  const intro = renderIntro(question, `${consequence} Only restarting the sandbox brings it back.`);
  return { title: question, main: intro + form };
}

export function renderDeleteConfirmation({ id, title }: CatalogueWork): Page {
  return renderConfirmation(
    id,
    'Delete this Work?',
    `“${title || id}” will leave the catalogue, and every page that links to it will lose its card.`,
    html`<button name="action" value="delete">Delete the Work</button>`,
  );
}

export function renderMergeConfirmation(
  work: CatalogueWork,
  target: SandboxWork | undefined,
): Page {
  if (!isMergeTarget(target, work))
    return messagePage(400, 'Nothing changed', INVALID_MERGE_TARGET);
  return renderConfirmation(
    work.id,
    'Merge this Work?',
    `“${work.title || work.id}” will become part of “${target.title || target.id}”, and every page that links to it will show that Work’s card.`,
    html`<input type="hidden" name="into" value="${target.id}" /><button
        name="action"
        value="merge"
      >
        Merge the Work
      </button>`,
  );
}

function isMergeTarget(
  target: SandboxWork | undefined,
  work: CatalogueWork,
): target is CatalogueWork {
  return isVisible(target) && target.id !== work.id;
}

/** The Work as a submitted form wants it, or what is wrong with the form. */
export function toChangedWork(
  work: CatalogueWork,
  form: Fields,
  content: Content,
): SandboxWork | string {
  const { id } = work;
  switch (form.action) {
    case 'retitle': {
      const title = toText(form.title);
      return title ? { ...work, title } : 'A Work needs a title.';
    }
    case 'merge': {
      const target = content.works.get(toText(form.into) ?? '');
      return isMergeTarget(target, work) ? { id, redirectTo: target.id } : INVALID_MERGE_TARGET;
    }
    case 'delete':
      return { id, deleted: true };
    default:
      return 'A Work can be retitled, merged or deleted.';
  }
}

/** Waits for the API to have the change, so that the next page shows it, and says what happened. */
export async function makeChange(work: SandboxWork, { editor, api }: DemoDeps): Promise<string> {
  const done = isVisible(work)
    ? 'The Work has its new title.'
    : `The Work was ${'deleted' in work ? 'deleted' : 'merged into this one'}.`;
  const delivery = await editor.setWork(work);
  if (!delivery.delivered) {
    return `${done} The webhook failed, so previews will change when the API next checks its Works. ${delivery.reason}`;
  }
  for (const deadline = Date.now() + ARRIVAL_WAIT_MS; Date.now() < deadline; await sleep(50)) {
    if (await hasArrived(work, api)) {
      return `${done} The API accepted the webhook, and the pages that cite it have changed.`;
    }
  }
  return `${done} The API accepted the webhook, but has not caught up yet. Reload in a moment.`;
}

async function hasArrived(work: SandboxWork, api: ApiTarget): Promise<boolean> {
  const shownId = 'redirectTo' in work ? work.redirectTo : work.id;
  const [citing, listed] = await Promise.all([
    fetchList(api, { linkedWork: `${work.id},${shownId}` }),
    fetchList(api, { linkedWork: shownId }),
  ]);
  if (typeof citing === 'string' || typeof listed === 'string') return false;
  const title = isVisible(work) ? work.title : undefined;
  return (
    listed.totalResults === citing.totalResults &&
    listed.results.every(
      ({ linkedWorks }) => linkedWorks.find(({ id }) => id === work.id)?.title === title,
    )
  );
}
