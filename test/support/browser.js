import { once } from 'node:events';
import { createServer } from 'node:http';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import which from 'which';
import { skipOrFail } from './services.js';
import { waitUntil, startSite } from './site.js';

export const STORY_ID = 'Z-FyfxEAACIAwNl_';
export const WORK_ID = 'a2239muq';
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

const BROWSER_NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const DISABLED_FEATURES = [
  // The address bar's own pages, which take a second to load in each new window, even headless.
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup'],
  // This list replaces Playwright's, so it repeats those that touch input or the network.
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'AvoidCorsURLLoaderRestartOnRedirect'],
  ...['DestroyProfileOnBrowserClose', 'PaintHolding', 'HttpsUpgrades', 'MediaRouter'],
  ...['AimEnabled', 'OptimizationHints', 'NetworkTimeServiceQuerying', 'PreconnectToSearch'],
];

/** Runs `tests` with Chromium, the real API over the sample content, and a website of their own. */
export async function runWithBrowser(t, tests, siteOptions) {
  const executablePath = BROWSER_NAMES.map((name) => which.sync(name, { nothrow: true })).find(
    Boolean,
  );
  if (!executablePath) return skipOrFail(t, 'Chromium is not on the PATH.');

  const browser = await chromium.launch({
    executablePath,
    // Visitors have it, so the tests do too.
    ignoreDefaultArgs: ['--disable-back-forward-cache'],
    args: [
      `--disable-features=${DISABLED_FEATURES.join(',')}`,
      '--disable-quic',
      // Routing could block other hosts too, but it turns off the HTTP cache.
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  t.teardown(() => browser.close());
  const site = await startSite(t, { mode: 'embedded', ...siteOptions });
  const serve = await startWebsite(t);
  const apiUrl = site.url;
  const scriptUrl = `${apiUrl}/content/v0/linked-works.js`;

  const getJson = async (path) => (await site.request(`/content/v0/${path}`)).body;
  await tests({
    site,
    apiUrl,
    scriptUrl,
    sandbox: site.sandbox,
    serve,
    getJson,
    /** Waits until the API's answer for `path` passes `check`. */
    waitForApi: (path, check) => waitUntil(async () => check(await getJson(path))),
    /** Serves `body` as a page, by default with the script tag, and returns its URL. */
    servePage: (body, { head = `<script src="${scriptUrl}"></script>`, headers } = {}) =>
      serve(toDocument(head, body), { 'content-type': 'text/html; charset=utf-8', ...headers }),
    openTab: (t, options) => openTab(t, browser, options),
  });
}

/** A tab whose test fails if the page throws. */
async function openTab(t, browser, options) {
  const context = await browser.newContext({ viewport: { width: 1000, height: 700 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(15_000);
  const errors = [];
  const requests = [];
  page.on('pageerror', (error) => errors.push(error));
  page.on('request', (request) => requests.push(request.url()));
  t.teardown(async () => {
    await context.close();
    if (errors.length > 0) throw new AggregateError(errors, `The page threw: ${errors.join('; ')}`);
  });

  return {
    page,
    card: page.getByRole('tooltip'),
    link: (name) => page.getByRole('link', { name, exact: true }),
    titlesIn: (selector) => page.locator(`${selector} [part=title]`).allTextContents(),
    /** The API calls so far. Requests are reported in order, so a marker flushes earlier ones. */
    async apiCalls() {
      await page.evaluate(() => fetch('/marker').then(() => undefined));
      return requests.flatMap((url) => /\/content\/v0\/((?:all|preview).*)/.exec(url)?.[1] ?? []);
    },
    /** Stops the page's timers, so that `page.clock.runFor` decides how much time passes. */
    async stopClock() {
      await page.clock.install({ time: 0 });
      await page.clock.pauseAt(3_600_000);
    },
  };
}

export async function findAxeViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(async () => {
    // A card that is fading in has less contrast than it will have.
    const card = document.querySelector('linked-works')?.shadowRoot.lastElementChild;
    card?.getAnimations().forEach((animation) => animation.finish());
    return window.axe.run({ preload: false });
  });
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' ')}`);
}

export async function isInViewport(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  const viewport = locator.page().viewportSize();
  return x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height;
}

export function renderStory(content, id = STORY_ID) {
  return `<linked-works page-id="${id}">${content}</linked-works>`;
}

export function workLink(text, id = WORK_ID) {
  return `<a href="https://wellcomecollection.org/works/${id}">${text}</a>`;
}

export const RECAP = '<linked-works-recap></linked-works-recap>';

function toDocument(head, body) {
  return `<!doctype html><html lang="en"><title>Test</title>
    <meta name="viewport" content="width=device-width, initial-scale=1">${head}
    <main><h1>Test</h1>${body}</main></html>`;
}

/** A website on another origin than the API's. Returns a function that adds a file to it. */
async function startWebsite(t) {
  const files = new Map();
  const server = createServer((request, response) => {
    const { body = '', headers = { 'content-type': 'text/html' } } = files.get(request.url) ?? {};
    response.writeHead(200, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());

  return (body, headers) => {
    const path = `/file-${files.size}`;
    files.set(path, { body, headers });
    return `http://127.0.0.1:${server.address().port}${path}`;
  };
}
