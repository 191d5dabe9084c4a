import t from 'tap';
import { textSlice, workUrl } from '#apps/sandbox/sample/fields';
import {
  findAxeViolations,
  PHONE,
  RECAP,
  STORY_ID,
  renderStory,
  runWithBrowser,
  WORK_ID,
  workLink,
} from '../support/browser.js';
import { createArticle } from '../support/content.js';
import { ADMIN_TOKEN } from '../support/site.js';

await runWithBrowser(t, async ({ site, sandbox, servePage, openTab, getJson }) => {
  const publishedTitles = (await getJson(`all/${STORY_ID}`)).linkedWorks.map(({ title }) => title);
  const asToolbarWrites = (sessions) =>
    encodeURIComponent(JSON.stringify({ _tracker: 'Ab12Cd34', ...sessions }));
  const cookieFor = (ref) => asToolbarWrites({ 'sandbox.prismic.io': { preview: ref } });

  async function openWithCookie(t, value, body) {
    const tab = await openTab(t);
    const url = servePage(body);
    await tab.page.context().addCookies([{ name: 'io.prismic.preview', value, url }]);
    await tab.page.goto(url);
    const marks = () =>
      tab.page
        .locator('[data-link-problem]')
        .evaluateAll((links) => links.map((a) => `${a.textContent}: ${a.dataset.linkProblem}`));
    return { ...tab, marks, box: tab.page.locator('[part=problems]') };
  }

  await t.test('the demo’s new story has its cards, and its dead link is marked', async (t) => {
    const { page, card, link, titlesIn } = await openTab(t, { viewport: PHONE.viewport });
    await page.goto(sandbox.url);
    await link('Drafts').click();
    await link('The safety coffin').click();
    const box = page.locator('[part=problems]');
    await box.getByText('This Work was deleted').waitFor();
    t.match(await box.innerText(), /a leaflet on.*Section 2 \(text\), paragraph 3, below “A bell/s);
    t.match(await titlesIn('linked-works-recap'), { length: 2, 1: 'Frankenstein' });

    const dead = page.locator('a[data-link-problem=deleted]');
    t.equal(await dead.evaluate((a) => getComputedStyle(a).outlineStyle), 'dashed', 'under a CSP');
    await dead.focus();
    await card.getByText('Remove the link').waitFor();
    t.match(await dead.getAttribute('aria-description'), 'This Work was deleted');
    t.same(await findAxeViolations(page), []);
    t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

    const address = page.url();
    await page.getByRole('button', { name: 'Leave the preview' }).click();
    await page.waitForURL('**/drafts');
    t.equal((await page.goto(address)).status(), 404);
  });

  const ids = { added: 'm5cg8hkp', merged: 'mrgd2345', unknown: 'none2345', invalid: 'a223' };
  const entries = Object.entries(ids);
  const body = [textSlice(entries.map(([text, id]) => `[${text}](${workUrl(id)})`).join(' '))];
  const ref = sandbox.content.saveDraft(createArticle(STORY_ID, { data: { body } }));
  const LINKS = entries.map(([text, id]) => workLink(text, id)).join(' ');
  const MARKS = ['merged: merged', 'unknown: unknown', 'invalid: invalid'];

  await t.test('an edited page has its new link’s card, and advice on each bad one', async (t) => {
    const { page, card, box, marks, apiCalls } = await openWithCookie(
      t,
      cookieFor(ref),
      renderStory(LINKS),
    );
    await box.getByRole('list').waitFor();
    t.strictSame(await marks(), MARKS, 'with no recap and no hover');
    const expected = [
      /^Micrographia/,
      /merged into another.*Change it to \S+g4vn7xtc.*De viribus/s,
      /^The catalogue has no such Work/,
      /^A Work id is 8/,
    ];
    for (const words of expected) {
      await page.keyboard.press('Tab');
      await card.filter({ hasText: words }).waitFor();
    }
    t.strictSame(await apiCalls(), [`preview/${STORY_ID}?ref=${encodeURIComponent(ref)}`]);

    await page.locator('[data-link-problem=unknown]').evaluate((a) => (a.href = '/about'));
    t.equal((await marks()).length, 2, 'a link that is repointed loses its mark');
    await page.context().clearCookies();
    await page.locator('linked-works').evaluate((element) => element.append('A new render'));
    await box.waitFor({ state: 'hidden' });
    t.strictSame(await marks(), [], 'and all do when the preview is left');
  });

  await t.test('a pending check is shown, and then its result', async (t) => {
    const goodRef = sandbox.content.saveDraft(createArticle('good', { links: [WORK_ID] }));
    const { page } = await openTab(t);
    const url = servePage(renderStory(workLink('one'), 'good'));
    const request = Promise.withResolvers();
    await page.route('**/preview/**', request.resolve);
    await page
      .context()
      .addCookies([{ name: 'io.prismic.preview', value: cookieFor(goodRef), url }]);
    await page.goto(url);
    const route = await request.promise;
    t.equal(await page.getByRole('status').innerText(), 'Checking links…');
    await route.continue();
    await t.resolves(page.getByRole('status').getByText('checked: no problems').waitFor());
  });

  await t.test('each link to a merged Work has its own new address and a focus ring', async (t) => {
    const paths = ['mrgd2345/items?canvas=2', 'mrgd2345', 'mrgd2345/images'];
    const mergedRef = sandbox.content.saveDraft(createArticle('twice', { links: paths }));
    const links = paths.map((path) => `<a href="/works/${path}">${path}</a>`).join(' ');
    const { page, card, box } = await openWithCookie(
      t,
      cookieFor(mergedRef),
      renderStory(links, 'twice'),
    );
    await box.getByRole('list').waitFor();
    for (const path of paths) {
      await page.keyboard.press('Tab');
      const expected = workUrl(path.replace('mrgd2345', 'g4vn7xtc'));
      const link = page.locator('a:focus[aria-description]');
      await link.waitFor();
      t.equal((await card.locator('[part=advice]').innerText()).split(' ').at(-1), expected);
      t.equal(await link.evaluate((element) => getComputedStyle(element).outlineStyle), 'auto');
    }
  });

  await t.test('a link that could not be checked is listed, but not marked', async (t) => {
    sandbox.catalogue.fault = () => ({ status: 503 });
    t.teardown(() => (sandbox.catalogue.fault = undefined));
    const page = renderStory(workLink('unknown', ids.unknown) + workLink('invalid', ids.invalid));
    const { box, marks } = await openWithCookie(t, ref, page);
    t.match(await box.getByRole('listitem').nth(2).innerText(), /unknown.*has not answered/s);
    t.strictSame(await marks(), ['invalid: invalid']);
  });

  await t.test('an opaque ref shows the draft, or that links were not checked', async (t) => {
    sandbox.content.saveDraft(createArticle('live', { links: ['none2345'] }));
    const { opaqueRef } = sandbox.content.drafts.get('live');
    const page = renderStory(workLink('link', 'none2345') + RECAP, 'live');
    for (const cookie of [opaqueRef, cookieFor(opaqueRef)]) {
      const { box, marks } = await openWithCookie(t, cookie, page);
      await box.getByRole('list').waitFor();
      t.strictSame(await marks(), ['link: unknown']);
    }
    const tab = await openWithCookie(t, 'm-a:p-b', renderStory(workLink('one', WORK_ID) + RECAP));
    await tab.box.getByText('Links were not checked. Prismic rejected').waitFor();
    t.strictSame(await tab.titlesIn('linked-works-recap'), []);
  });

  const readers = {
    'only a tracker': [asToolbarWrites({}), 1],
    nonsense: ['%7B%', 1],
    'another repository’s session': [
      asToolbarWrites({ 'other.prismic.io': { preview: 'https://other.prismic.io/previews/a' } }),
      2,
    ],
  };
  for (const [name, [cookie, calls]] of Object.entries(readers)) {
    await t.test(`a cookie with ${name} shows the published page`, async (t) => {
      const tab = await openWithCookie(t, cookie, renderStory(LINKS + RECAP));
      await tab.page.locator('[part=list]').waitFor();
      t.strictSame(await tab.titlesIn('linked-works-recap'), publishedTitles);
      t.strictSame((await tab.apiCalls()).slice(calls - 1), [`all/${STORY_ID}`]);
      t.strictSame([await tab.marks(), await tab.box.isVisible()], [[], false]);
    });
  }

  await t.test('an expired session says so, and shows no published cards', async (t) => {
    sandbox.content.discardDraft(STORY_ID);
    const tab = await openWithCookie(
      t,
      cookieFor(ref),
      renderStory(workLink('one', WORK_ID) + RECAP),
    );
    await tab.box.getByText('Links were not checked. This preview has ended').waitFor();
    t.strictSame(await tab.titlesIn('linked-works-recap'), []);
    t.equal((await tab.apiCalls()).length, 1);

    await tab.page.goto(`${sandbox.url}/pages/${STORY_ID}`);
    t.match(await tab.page.getByRole('status').textContent(), 'The preview has ended');
    t.strictSame(await tab.page.context().cookies(), [], 'the demo then leaves it');
  });

  await t.test('the link report fits a phone, and only real addresses are links', async (t) => {
    const cards = ['javascript:alert(1)//works/x', ' NONE2345 '].map((id) => ({ id }));
    const archive = { slice_type: 'archiveCardList', primary: { items: cards } };
    sandbox.content.publish(
      createArticle('odd', {
        title: 'Aaa',
        data: { body: [archive, textSlice('[<b>](/works/oops)')] },
      }),
    );
    await site.reindex('odd');
    const { page } = await openTab(t, {
      ...PHONE,
      extraHTTPHeaders: { authorization: `Bearer ${ADMIN_TOKEN}` },
    });
    await page.goto(`${site.url}/admin/links`);
    const edit = 'https://sandbox.prismic.io/builder/pages/odd';
    const hrefs = await page.locator('tbody a').evaluateAll((all) => all.map(({ href }) => href));
    t.strictSame(hrefs.slice(0, 5), [edit, edit, workUrl('none2345'), edit, workUrl('oops')]);
    t.match(await page.locator('tbody tr').nth(2).innerText(), '“<b>”');
    t.ok((await page.locator('td').first().boundingBox()).width > 300);
    t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    t.same(await findAxeViolations(page), []);
  });
});
