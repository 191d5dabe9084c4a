import { dirname } from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import t from 'tap';
import { findAxeViolations, PHONE, runWithBrowser, WORK_ID } from '../support/browser.js';
import { createArticle, workId } from '../support/content.js';
import { runCli, startCommand } from '../support/processes.js';
import { createStorage } from '../support/services.js';
import { ADMIN_TOKEN, waitUntil } from '../support/site.js';

const MARKUP = '<img src=x onerror="document.title=1"> `&amp;` </script>';
const signedIn = (password) => ({ httpCredentials: { username: 'anyone', password } });
const verdictOf = (page, name) => page.getByRole('heading', { level: 1, name, exact: true });

await runWithBrowser(t, async ({ site, openTab }) => {
  await t.test('the admin page follows trouble in and out, without a reload', async (t) => {
    const { page, link } = await openTab(t, signedIn(ADMIN_TOKEN));
    const refusals = [];
    page.on(
      'console',
      (message) => /Security Policy/.test(message.text()) && refusals.push(message),
    );
    await page.goto(`${site.url}/admin`);
    await verdictOf(page, 'All is well').waitFor();
    t.match(await page.locator('#freshness').innerText(), /Last good full run\s+\d+ s ago/);
    t.strictSame(await findAxeViolations(page), []);
    const { totalResults } = await site.list({});
    t.match(
      await page.locator('#index').innerText(),
      new RegExp(`listed in /all\\s+${totalResults}\\n`),
    );
    await link('Metrics').focus();

    await site.sandbox.editor.publish(createArticle('odd', { title: MARKUP }));
    await waitUntil(async () => (await site.get('odd')).title);
    site.content.publish(
      createArticle('odd', { links: Array.from({ length: 2001 }, (_, n) => workId(n)) }),
    );
    await site.reindex('odd');
    const cause = { code: 'MARKUP', reason: '<b>Bold</b> `<i>x</i>`.', isPermanent: false };
    const value = { name: 'scan', id: 'sweep', cause, failedAt: Date.now() };
    await site.backend.store.failures.put([{ key: 'scan:sweep', value }]);
    await verdictOf(page, '2 problems').waitFor();
    t.equal(await page.title(), '2 problems · Content API');
    t.match(
      await page.locator('#problems').innerText(),
      /<\/script>” could not be updated.*What to do:.*The Catalogue poll failed\s+<b>Bold<\/b> <i>x<\/i>.*next try is in 10 min/s,
    );
    t.match(await page.locator('#failures').innerText(), MARKUP);
    t.equal(await page.locator('main :is(img, b, i, script)').count(), 0);
    t.equal(await page.locator(':focus').innerText(), 'Metrics');
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      t.strictSame(await findAxeViolations(page), [], colorScheme);
    }
    await page.setViewportSize(PHONE.viewport);
    t.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);

    const command = page.locator('#problems code', { hasText: 'retry' }).first();
    t.match(await command.innerText(), /^node \S*apps\/cli\/main\.ts retry$/);
    await command.selectText();
    const advice = page.locator('#problems p', { has: page.getByText('retry') }).first();
    await advice.evaluate((element) => (element.lastChild.textContent = 'outdated'));
    await advice.getByText('Where to run it').waitFor();
    t.equal(
      await page.evaluate(() => String(getSelection())),
      await command.innerText(),
      'an update preserves the selection',
    );

    await page.route('**/admin', (route) => route.fulfill({ status: 401 }));
    await verdictOf(page, 'The admin token has changed').waitFor();
    t.match(await page.locator('#checked').innerText(), 'sign in with the new ADMIN_TOKEN');
    await page.unroute('**/admin');

    await page.context().setOffline(true);
    await verdictOf(page, 'The API does not answer').waitFor();
    t.match(await page.locator('#checked').innerText(), /^What follows was true at \d/);
    await page.context().setOffline(false);

    site.content.unpublish('odd');
    await site.reindex('odd');
    await site.runJob('poll-catalogue');
    await verdictOf(page, 'All is well').waitFor();
    t.equal(await page.locator('article').count(), 0, 'a selected card is removed too');
    t.strictSame(refusals, []);

    for (const href of await page.locator('nav a').evaluateAll((links) => links.map((a) => a.href)))
      t.equal((await page.goto(href)).status(), 200, href);
  });

  await t.test(
    'after a plain start, what is printed opens /admin and every example runs',
    async (t) => {
      const env = await createStorage(t, 'embedded');
      const server = await startCommand(
        t,
        ['start'],
        env,
        /Admin +(http:\S+)\/admin.*SECRET=\S+\n/s,
      );
      const [, token] = /ADMIN_TOKEN=(\S+)/.exec(server.output());
      const { page } = await openTab(t, signedIn(token));
      await page.goto(`${server.url}/admin`);
      await verdictOf(page, 'All is well').waitFor();
      t.match(await runCli(['status'], env), { exitCode: 0, stdout: /^All is well\./ });

      const script = await page.locator('#commands pre').innerText();
      const shell = { cwd: '/', env: { PATH: dirname(process.execPath) }, extendEnv: false };
      t.match(script, env.DATA_DIR);
      t.match(
        await execa('/bin/sh', ['-c', script], shell),
        { stdout: /^All is well\./ },
        'the example runs in a shell with no settings',
      );

      const docs = await openTab(t);
      await docs.page.goto(`${server.url}/content/v0/docs`);
      async function execute(operation, typed = {}) {
        await operation.locator('.opblock-summary-control').click();
        for (const [name, text] of Object.entries(typed))
          await operation.getByPlaceholder(name, { exact: true }).fill(text);
        const [response] = await Promise.all([
          docs.page.waitForResponse((response) => response.request().resourceType() === 'fetch'),
          operation.getByRole('button', { name: 'Execute' }).click(),
        ]);
        await operation.locator('.live-responses-table').waitFor();
        await operation.locator('.opblock-summary-control').click();
        return { status: response.status(), body: await response.json() };
      }

      const spec = await (await fetch(`${server.url}/content/v0/openapi.json`)).text();
      const ids = [...spec.matchAll(/"operationId":"(\w+)"/g)].map(([, id]) => id);
      const operation = (id) => docs.page.locator(`.opblock[id$="-${id}"]`);
      t.ok(ids.length >= 13);
      for (const id of ids) {
        const { status, body } = await execute(operation(id));
        if (id === 'notifyWorksBySns')
          t.match(body, { httpStatus: 401, description: 'SNS_TOPIC_ARNS' });
        else t.equal(status, 200, id, { body });
        if (body.results) t.ok(body.results.length > 0, `${id} finds something`);
        if ('queued' in body) t.equal(body.queued, 1);
      }
      const { body } = await execute(operation('listAddressables'), { query: 'opening' });
      t.ok(
        body.results.some(({ linkedWorks }) => !linkedWorks.some(({ id }) => id === WORK_ID)),
        'no other example narrows a typed query',
      );

      t.notMatch(spec, token);
      const { headers } = await fetch(`${server.url}/content/v0/docs/json`, {
        headers: { origin: 'http://elsewhere.test' },
      });
      t.strictSame(
        [headers.get('access-control-allow-origin'), headers.get('cache-control')],
        [null, 'no-store'],
      );
    },
  );
});

t.test('a secret that was set is never shown, nor any to other machines', async (t) => {
  const env = {
    ...(await createStorage(t, 'embedded')),
    ADMIN_TOKEN,
    PUBLIC_URL: 'http://api.test',
  };
  const PORT = String(await getPort());
  const server = await startCommand(
    t,
    ['start'],
    { ...env, PORT },
    /PRISMIC_WEBHOOK_SECRET=(\S+)\n/,
  );
  const spec = await (await fetch(`http://127.0.0.1:${PORT}/content/v0/docs/json`)).text();
  t.notMatch(server.output() + spec, ADMIN_TOKEN);
  t.match(spec, 'the value of PRISMIC_WEBHOOK_SECRET');
});
