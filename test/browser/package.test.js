import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { execa } from 'execa';
import Fastify from 'fastify';
import t from 'tap';
import { serveScript } from '#apps/api/routes/script';
import { resolveSite } from '#libs/config/site';
import { WELLCOME } from '#libs/presets/wellcome/index';
import { RECAP, STORY_ID, runWithBrowser, WORK_ID } from '../support/browser.js';

const ROOT = join(import.meta.dirname, '../..');
const DOCS = readFileSync(join(ROOT, 'docs/front-end.md'), 'utf8');

function example(language, apiUrl) {
  const blocks = DOCS.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'));
  const code = [...blocks].map(([, block]) => block).join('');
  return code.replaceAll('http://127.0.0.1:3000', apiUrl);
}

/** Bundles the React example with `entry`, as a site's own build would. */
async function bundleWithExample(apiUrl, entry, options) {
  const { outputFiles } = await build({
    stdin: { contents: example('tsx', apiUrl) + entry, loader: 'tsx', resolveDir: ROOT },
    bundle: true,
    write: false,
    jsx: 'automatic',
    ...options,
  });
  return outputFiles[0].text;
}

async function scriptFor(hosts) {
  const app = Fastify();
  serveScript(app, resolveSite(WELLCOME, hosts));
  return (await app.inject('/content/v0/linked-works.js')).body;
}

await t.test('the script is at most 6 kB gzipped', async (t) => {
  const { length } = gzipSync(await scriptFor(['wellcomecollection.org']));
  t.ok(length > 1000 && length <= 6000, `${length} bytes`);
});

await t.test('a server can import the package', async (t) => {
  await t.resolves(import('content-api/linked-works'));
});

await t.test('the JSX types offer only what React 18 passes on', async (t) => {
  const flags = '--ignoreConfig --noEmit --strict --skipLibCheck --jsx react-jsx --module preserve';
  const args = [...flags.split(' '), 'test/browser/jsx-types.tsx'];
  const options = { cwd: ROOT, preferLocal: true, reject: false };
  t.hasStrict(await execa('tsc', args, options), { exitCode: 0, stdout: '' });
});

/** They treat a custom element's props differently, and sites run both. */
const REACTS = {
  18: { 'react-dom/server': 'react-dom/server.browser' },
  19: {
    react: 'react-19',
    'react-dom': 'react-dom-19',
    'react-dom/server': 'react-dom-19/server.edge',
  },
};

await runWithBrowser(t, async ({ apiUrl, serve, servePage, openTab }) => {
  const serveJs = (code) => serve(code, { 'content-type': 'text/javascript; charset=utf-8' });

  await t.test('the HTML example in the docs works', async (t) => {
    const { page, card, link } = await openTab(t);
    await page.goto(servePage(example('html', apiUrl), { head: '' }));
    await page.locator('linked-works-recap').getByText('Frankenstein').waitFor();
    const related = page.getByRole('link', { name: 'Waking the dead' });
    t.match(await related.getAttribute('href'), /\/stories\/waking-the-dead$/);
    await link("Wolter's thesis").hover();
    t.match(await card.innerText(), 'Ueber den Krebs');
  });

  async function checkReactExample(t, major, alias) {
    const app = `
      import { StrictMode, useState } from 'react';
      function App() {
        const [[id, workId], go] = useState(['${STORY_ID}', '${WORK_ID}']);
        return <StrictMode>
          <button onClick={() => go(['Z8hK2BEAACMAv5Fb', 'v3sb6fca'])}>Next</button>
          <Story id={id}><a href={'/works/' + workId}>cited</a></Story>
          <Related workId={workId} />
        </StrictMode>;
      }`;
    const onServer = `import { renderToString } from 'react-dom/server';
      export { version } from 'react';
      export default renderToString(<App />);`;
    const inBrowser = `import { hydrateRoot } from 'react-dom/client';
      hydrateRoot(document.getElementById('app'), <App />);`;
    const server = await bundleWithExample(apiUrl, app + onServer, { format: 'esm', alias });
    const rendered = await import(`data:text/javascript,${encodeURIComponent(server)}`);
    t.match(rendered.version, new RegExp(`^${major}\\.`));
    const client = serveJs(await bundleWithExample(apiUrl, app + inBrowser, { alias }));

    const { page, card, link, apiCalls } = await openTab(t);
    const complaints = [];
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    const head = `<script src="${client}" defer></script>`;
    await page.goto(servePage(`<div id="app">${rendered.default}</div>`, { head }));
    await page.getByRole('heading', { name: 'Works in this story' }).waitFor();
    await link('cited').hover();
    t.match(await card.innerText(), 'Ueber den Krebs');

    const related = page.locator('related-pages').getByRole('link', { name: 'Waking the dead' });
    t.match(await related.getAttribute('href'), /\/stories\/waking-the-dead$/, 'by `pageUrl`');

    await page.getByRole('button', { name: 'Next' }).click();
    await page.locator('linked-works-recap').getByText('De humani').waitFor();
    await link('cited').hover();
    t.match(await card.innerText(), 'De humani');
    const pageCalls = (await apiCalls()).filter((call) => call.startsWith('all/'));
    t.same(pageCalls, [`all/${STORY_ID}`, 'all/Z8hK2BEAACMAv5Fb']);
    t.same(complaints, []);
  }
  for (const [major, alias] of Object.entries(REACTS)) {
    const name = `the example in the docs hydrates and survives navigation, in React ${major}`;
    await t.test(name, (t) => checkReactExample(t, major, alias));
  }

  await t.test('links count on the server’s hosts, or on those the page names', async (t) => {
    const head = `<script src="${serveJs(await scriptFor(['museum.example']))}"></script>`;
    const cases = [
      { host: 'museum.example', hosts: '', calls: 1 },
      { host: 'wellcomecollection.org', hosts: '', calls: 0 },
      { host: 'archive.example', hosts: 'library.example, archive.example', calls: 1 },
    ];
    for (const { host, hosts, calls } of cases) {
      const { page, apiCalls } = await openTab(t);
      const body = `<linked-works page-id="${STORY_ID}" api="${apiUrl}/content/v0/" hosts="${hosts}">
        <a href="https://${host}/works/${WORK_ID}">one</a>${RECAP}</linked-works>`;
      await page.goto(servePage(body, { head }));
      t.equal((await apiCalls()).length, calls, host);
    }
  });
});
