import t from 'tap';
import { prismicDocument, slice } from '#apps/sandbox/sample/fields';
import {
  findAxeViolations,
  isInViewport,
  PHONE,
  STORY_ID,
  runWithBrowser,
  WORK_ID,
} from '../support/browser.js';
import { startSite } from '../support/site.js';

await runWithBrowser(t, async ({ sandbox, openTab, getJson }) => {
  const storyUrl = `${sandbox.url}/pages/${STORY_ID}`;
  const read = async (path) => (await fetch(sandbox.url + path)).text();
  const { results: pages } = await getJson('all?pageSize=100');

  await t.test('a visitor goes from a search to a story, a Work and back', async (t) => {
    const { page, card, link } = await openTab(t);
    await page.goto(sandbox.url);
    await link('Next page').click();
    await link('Previous page').waitFor();
    await page.getByRole('searchbox').fill('waking');
    await page.keyboard.press('Enter');
    await page.waitForURL(/query=waking/);
    await link('Waking the dead').click();

    const merged = link('commentary of 1791');
    t.equal(await merged.getAttribute('href'), '/works/mrgd2345');
    await page.locator('[part=list]').waitFor();
    await merged.hover();
    await card.getByText('De viribus').waitFor();
    await merged.click();
    await page.getByRole('heading', { level: 1, name: 'De viribus' }).waitFor();
    await page.getByRole('link', { name: 'Waking the dead' }).click();
    await t.resolves(page.getByRole('heading', { level: 1, name: 'Waking the dead' }).waitFor());
  });

  await t.test('every page links to its Works, and only stories have a recap', async (t) => {
    t.ok(pages.some(({ format }) => format === 'In pictures'));
    for (const { id, type, format, title, highlightTourType, linkedWorks } of pages) {
      const markup = await read(`/pages/${id}/${highlightTourType ?? ''}`);
      const isLinked = (workId) => markup.includes(`href="/works/${workId}`);
      const found = {
        hasRecap: markup.includes('<linked-works-recap'),
        unlinked: linkedWorks.filter(({ id, redirectedFrom = [] }) =>
          [id, ...redirectedFrom].every((workId) => !isLinked(workId)),
        ),
      };
      const hasRecap = type === 'Article' && format !== 'In pictures';
      t.same(found, { hasRecap, unlinked: [] }, title);
    }
  });

  await t.test('a Work link keeps its suffix, through a merge too', async (t) => {
    const markup = await read('/pages/Z8hK2BEAACMAv5Fb');
    t.match(markup, 'href="/works/v3sb6fca/items"');
    const response = await fetch(`${sandbox.url}/works/mrgd2345/items?canvas=2`);
    t.equal(response.status, 200);
    t.equal(response.url, `${sandbox.url}/works/g4vn7xtc/items?canvas=2`);
  });

  await t.test('a document full of odd fields still renders', async (t) => {
    const text = [{ type: 'paragraph', text: 'Still here', spans: null }];
    const body = [null, 7, slice('unknownSlice', { text, image: { url: 5 } }, [{ link: {} }])];
    const data = { title: null, format: 'x', times: [{ startDateTime: 'soon' }], promo: {}, body };
    sandbox.content.publish(prismicDocument({ id: 'odd', type: 'events', data }));
    const response = await fetch(`${sandbox.url}/pages/odd`);
    t.equal(response.status, 200);
    t.match(await response.text(), 'Still here');
    t.equal((await fetch(`${sandbox.url}/pages/missing`)).status, 404);
  });

  for (const [name, options] of Object.entries({ wide: {}, '360 px': PHONE })) {
    await t.test(`each kind of page passes axe and fits a ${name} screen`, async (t) => {
      const { page, card, link } = await openTab(t, options);
      const check = async (path) => {
        t.same(await findAxeViolations(page), [], path);
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        t.equal(width, page.viewportSize().width, 'nothing scrolls sideways');
      };
      const ready = { '/': '.tiles', '/works': '.tiles', [`/works/${WORK_ID}`]: '[part=list]' };
      for (const [path, selector] of Object.entries({
        ...ready,
        '/works/dltd2345': 'h1',
        '/drafts': '.tiles',
      })) {
        await page.goto(sandbox.url + path);
        await page.locator(selector).waitFor();
        await check(path);
      }

      await page.goto(storyUrl);
      await link('Frankenstein').focus();
      await card.waitFor();
      t.ok(await isInViewport(card));
      await check('a story with its recap and a card open');
    });
  }

  await t.test(
    'a Work’s details and form fields are readable at 360 px with 200% text',
    async (t) => {
      const { page } = await openTab(t, PHONE);
      await page.goto(`${sandbox.url}/works/${WORK_ID}`);
      await page.evaluate(() => (document.documentElement.style.fontSize = '200%'));
      for (const selector of ['dd', '#title', '#into']) {
        const { width } = await page.locator(selector).first().boundingBox();
        t.ok(width > 240, `${selector} is ${width} px wide`);
      }
      t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    },
  );

  await t.test(
    'the sandbox returns documents and drafts, and PUT keeps the first publication date',
    async (t) => {
      const request = (path, options) => fetch(`${sandbox.url}/sandbox/${path}`, options);
      const getDocument = async (path) => (await request(path)).json();
      const put = (path, title) =>
        request(path, { method: 'PUT', body: JSON.stringify({ type: 'people', data: { title } }) });
      sandbox.content.publish(
        prismicDocument({ id: 'dated', type: 'people', published: '2020-02-02', data: {} }),
      );
      await put('documents/dated', 'Published');
      await put('drafts/dated', 'Draft');
      t.hasStrict(await getDocument('documents/dated'), {
        first_publication_date: '2020-02-02T00:00:00+0000',
        data: { title: 'Published' },
      });
      t.hasStrict(await getDocument('drafts/dated'), { data: { title: 'Draft' } });
      t.match(await getDocument(`works/${WORK_ID}`), { title: 'Ueber den Krebs' });
      t.match(await getDocument('drafts/missing'), {
        httpStatus: 404,
        description: 'No draft has the id "missing".',
      });
    },
  );

  await t.test('an address alone cannot make a banner', async (t) => {
    t.notMatch(await read(`/works/${WORK_ID}?done=delete&outcome=delete`), 'class="notice"');
  });

  await t.test('a search stays in its section, until the visitor leaves it', async (t) => {
    const { page, link } = await openTab(t);
    const titles = () => page.locator('.tiles h2').allTextContents();
    const expected = async (query) =>
      (await getJson(`all?pageSize=12&${query}`)).results.map(({ title }) => title);
    await page.goto(`${sandbox.url}/?type=Exhibition,Event`);
    await page.getByRole('searchbox').fill('death');
    await page.keyboard.press('Enter');
    await page.waitForURL(/query=death/);
    const inSection = await titles();
    t.strictSame(inSection, await expected('query=death&type=Exhibition,Event'));

    await link('Search everything').click();
    await page.waitForURL(/\?query=death$/);
    t.strictSame(await titles(), await expected('query=death'));
    t.ok((await titles()).length > inSection.length);
  });

  await t.test('a search that was changed says so, as text', async (t) => {
    const { page } = await openTab(t);
    const noticesFor = async (query) => {
      await page.goto(`${sandbox.url}/?${new URLSearchParams({ query })}`);
      return page.getByRole('status').allTextContents();
    };
    t.strictSame(await noticesFor('stethoscope'), []);
    t.strictSame(await noticesFor('stethescope'), ['Showing results for “stethoscope”.']);
    t.equal(await page.getByRole('searchbox').inputValue(), 'stethescope');
    await page.getByRole('link', { name: 'Search instead for “stethescope”' }).click();
    await page.waitForURL(/match=exact/);
    t.matchOnly(await page.getByRole('status').allTextContents(), [/^Nothing matches/]);
    t.strictSame(await noticesFor('<qqqq>stethescope'), [
      'Showing results for “<qqqq>stethoscope”. No page has all of those words, so these have some of them.',
    ]);
  });

  await t.test('“Nothing matches” waits for the first run', async (t) => {
    const site = await startSite(t, { isIndexed: false });
    const { page } = await openTab(t);
    const expectNotice = async (text) => {
      for (const path of ['/', '/stories', '/whats-on']) {
        await page.goto(`${site.sandbox.url}${path}?query=qqqqzzzz`);
        t.match(await page.getByRole('status').textContent(), text, path);
      }
    };
    await expectNotice('The first run has not finished');
    await site.runJob('reindex');
    await expectNotice('Nothing matches');
  });

  await t.test('an unknown address gets a page, except under the APIs', async (t) => {
    const { page } = await openTab(t);
    for (const path of ['/nowhere', '/pages/a/b/c', '/%zz', `/works/${'a'.repeat(200)}`]) {
      t.equal((await page.goto(sandbox.url + path)).status(), 404, path);
      t.equal(await page.locator('h1').textContent(), 'Page not found');
    }
    t.match(JSON.parse(await read('/api/v3')), { httpStatus: 404 });
  });

  await t.test('an event shows each of its times, as in London', async (t) => {
    const { page } = await openTab(t);
    const times = [
      { startDateTime: '2025-07-10T17:30:00+0000', endDateTime: '2025-07-10T19:00:00+0000' },
      { startDateTime: '2025-12-10T17:30:00+0000' },
    ];
    sandbox.content.publish(prismicDocument({ id: 'timed', type: 'events', data: { times } }));
    await page.goto(`${sandbox.url}/pages/timed`);
    t.matchOnly(await page.locator('.when').allTextContents(), [
      /^10 July 2025.*18:30.*20:00$/,
      /^10 December 2025.*17:30$/,
    ]);
    await page.goto(`${sandbox.url}/?query=death-cafe`);
    t.match(await page.locator('.when').first().textContent(), /\d\d:\d\d/, 'and in a list');
  });

  await t.test('a form that makes no sense changes nothing', async (t) => {
    const before = sandbox.content.works.get(WORK_ID);
    const post = async (form, headers) => {
      const request = { method: 'POST', body: new URLSearchParams(form), headers };
      return (await fetch(`${sandbox.url}/works/${WORK_ID}`, request)).status;
    };
    t.equal(await post({ action: 'retitle', title: ' ' }), 400);
    t.equal(await post({ action: 'merge', into: WORK_ID }), 400);
    t.equal(await post({ action: 'merge', into: 'dltd2345' }), 400);
    t.equal(await post({}), 400);
    t.match(await read(`/works/${WORK_ID}?confirm=merge&into=${WORK_ID}`), 'Choose another Work');
    t.equal(await post({ action: 'delete' }, { 'sec-fetch-site': 'cross-site' }), 403);
    t.equal(sandbox.content.works.get(WORK_ID), before);
  });

  await t.test('retitling, merging and deleting a Work reach the story', async (t) => {
    const { page, card, link, titlesIn } = await openTab(t);
    const recapTitles = async () => {
      await page.goto(storyUrl);
      await page.locator('[part=list]').waitFor();
      return (await titlesIn('linked-works-recap')).join('\n');
    };
    const submit = async (button, hasArrived) => {
      await page.getByRole('button', { name: button }).click();
      t.match(await page.getByRole('status').textContent(), 'the pages that cite it have changed');
      t.ok(hasArrived((await getJson(`all/${STORY_ID}`)).linkedWorks), 'the banner is true');
    };
    const lacks = (gone) => (works) => works.length > 0 && works.every(({ id }) => id !== gone);
    t.match(await recapTitles(), 'Ueber den Krebs', 'the browser has now cached the old title');

    await page.goto(`${sandbox.url}/works/${WORK_ID}`);
    await page.getByLabel('New title').fill('A new name');
    await submit('Retitle', (works) => works.some(({ title }) => title === 'A new name'));
    t.match(await recapTitles(), 'A new name');

    await page.goto(`${sandbox.url}/works/${WORK_ID}`);
    await page.getByLabel('Merge into').selectOption('m5cg8hkp');
    await page.getByRole('button', { name: 'Merge…' }).click();
    await page.getByText(/“A new name” will become part of “Micrographia/).waitFor();
    t.equal(sandbox.content.works.get(WORK_ID).title, 'A new name', 'a merge asks first');
    sandbox.catalogue.latencyMs = 200;
    await submit('Merge the Work', lacks(WORK_ID));
    sandbox.catalogue.latencyMs = 0;
    await page.locator('[part=list]').waitFor();
    t.ok((await titlesIn('related-pages')).includes('Waking the dead'), 'with no reload');
    t.notMatch(await recapTitles(), 'A new name');
    await link('study of cancer of the nasal cavity').focus();
    await card.getByText('Micrographia').waitFor();

    await page.goto(`${sandbox.url}/works/m5cg8hkp`);
    await page.getByRole('button', { name: 'Delete' }).click();
    await page.getByRole('heading', { name: 'Delete this Work?' }).waitFor();
    t.match(sandbox.content.works.get('m5cg8hkp').title, 'Micrographia', 'it asks first');
    t.same(await findAxeViolations(page), []);
    await submit('Delete the Work', lacks('m5cg8hkp'));
    await page.reload();
    t.equal(await page.getByRole('status').count(), 0, 'a banner shows once');
    t.notMatch(await recapTitles(), 'Micrographia');

    const body = new URLSearchParams({ action: 'delete' });
    const again = await fetch(`${sandbox.url}/works/m5cg8hkp`, { method: 'POST', body });
    t.match(await again.text(), 'The Work has already been deleted.');
  });
});
