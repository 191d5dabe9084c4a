const REFRESH_INTERVAL_MS = 2000;
/** Longer than the status waits for any service. */
const TIMEOUT_MS = 15_000;

/** Refetches the page and patches what differs, which preserves focus, scroll and selection. */
export const SCRIPT = `
async function fetchPage() {
  // Not location.href: fetch refuses an address that holds a password.
  const url = location.origin + location.pathname;
  const response = await fetch(url, { signal: AbortSignal.timeout(${TIMEOUT_MS}) });
  if (!response.ok) throw new RangeError('The API answers ' + response.status, { cause: response.status });
  return new DOMParser().parseFromString(await response.text(), 'text/html');
}

// Replaces only the characters that differ, so that a selection elsewhere in the node survives.
function patchText(node, text) {
  const old = node.data;
  const limit = Math.min(old.length, text.length);
  let prefix = 0;
  let suffix = 0;
  while (prefix < limit && old[prefix] === text[prefix]) prefix++;
  while (prefix + suffix < limit && old.at(-1 - suffix) === text.at(-1 - suffix)) suffix++;
  node.replaceData(prefix, old.length - prefix - suffix, text.slice(prefix, text.length - suffix));
}

function patchNode(node, next) {
  if (node.isEqualNode(next)) return;
  if (node instanceof Text && next instanceof Text) return patchText(node, next.data);
  if (!node.cloneNode().isEqualNode(next.cloneNode())) return node.replaceWith(next);
  const [children, nextChildren] = [[...node.childNodes], [...next.childNodes]];
  children.forEach((child, index) =>
    nextChildren[index] ? patchNode(child, nextChildren[index]) : child.remove(),
  );
  node.append(...nextChildren.slice(children.length));
}

function showPage(page) {
  document.title = page.title;
  document.body.className = page.body.className;
  for (const part of document.querySelectorAll('[data-live]')) {
    const next = page.getElementById(part.id);
    if (next) patchNode(part, next);
  }
}

function showError(error) {
  const isUnauthorized = error.cause === 401;
  let verdict = error instanceof RangeError ? error.message : 'The API does not answer';
  if (isUnauthorized) verdict = 'The admin token has changed';
  const hint = isUnauthorized
    ? 'Reload, and sign in with the new ADMIN_TOKEN. With the sample content, each start prints a new one unless you set it.'
    : 'This page keeps trying.';
  document.title = verdict + ' · Content API';
  document.body.className = 'trouble silent';
  const [heading, checked] = ['verdict', 'checked'].map((id) => document.getElementById(id));
  if (heading.textContent !== verdict) heading.textContent = verdict;
  const [time] = /at \\S+ UTC/.exec(checked.textContent);
  const text = 'What follows was true ' + time + '. ' + hint;
  if (checked.textContent !== text) checked.textContent = text;
}

const update = () => fetchPage().then(showPage, showError).then(updateLater);
const updateLater = () => setTimeout(update, ${REFRESH_INTERVAL_MS});
updateLater();
`;
