import t from 'tap';
import {
  RECAP,
  STORY_ID,
  renderStory,
  runWithBrowser,
  WORK_ID,
  workLink,
} from '../support/browser.js';

const OTHER_STORY_ID = 'Z8hK2BEAACMAv5Fb';
const API_CALLS = '**/content/v0/all**';
const LINKS = `<p>${workLink('one')} ${workLink('two', 'mrgd2345')} <a href="/about">other</a></p>`;
const RELATED = `<related-pages work-id="${WORK_ID}"></related-pages>`;

await runWithBrowser(t, async ({ apiUrl, scriptUrl, servePage, openTab, getJson }) => {
  const titlesOf = async (id) => (await getJson(`all/${id}`)).linkedWorks.map(({ title }) => title);

  await t.test('with a recap, one request on load serves every preview', async (t) => {
    const { page, card, link, titlesIn, apiCalls } = await openTab(t);
    await page.goto(servePage(renderStory(LINKS + RECAP)));
    await page.getByRole('heading', { name: 'Featured in this article' }).waitFor();
    t.same(await titlesIn('linked-works-recap'), await titlesOf(STORY_ID), 'in the API’s order');

    const wolter = page.getByRole('link', { name: 'Ueber den Krebs' });
    t.match(await wolter.innerText(), /Wolter, Hermann.*\nBooks\n1900\nOnline$/);
    t.equal(await wolter.getAttribute('href'), `https://wellcomecollection.org/works/${WORK_ID}`);
    await t.resolves(wolter.locator('img').evaluate((image) => image.decode()));

    await link('one').hover();
    await card.waitFor();
    t.same(await apiCalls(), [`all/${STORY_ID}`]);
  });

  for (const action of ['hover', 'focus']) {
    await t.test(`without a recap, the one request waits for the first ${action}`, async (t) => {
      const { page, card, link, apiCalls } = await openTab(t);
      await page.goto(servePage(renderStory(LINKS)));
      await link('other')[action]();
      t.same(await apiCalls(), []);

      await link('one')[action]();
      await card.getByText('Ueber den Krebs').waitFor();
      await link('two')[action]();
      await card.getByText('De viribus').waitFor();
      t.same(await apiCalls(), [`all/${STORY_ID}`]);
    });
  }

  await t.test('a page with no Work links makes no request until it gains one', async (t) => {
    const { page, link, apiCalls } = await openTab(t);
    const nearMisses = `<p><a href="/works?query=moth">search</a>
      <a href="https://wellcomecollection.org.example/works/${WORK_ID}">look-alike</a></p>`;
    await page.goto(servePage(renderStory(nearMisses + RECAP)));
    await link('search').hover();
    await link('look-alike').focus();
    t.same(await apiCalls(), []);

    await page.locator('p').evaluate((p, markup) => (p.innerHTML = markup), workLink('late'));
    await page.locator('[part=list]').waitFor();
    t.same(await apiCalls(), [`all/${STORY_ID}`]);
  });

  const failures = {
    'is down': (route) => route.abort(),
    'answers 503': (route) => route.fulfill({ status: 503 }),
    'is hidden by a proxy’s page': (route) => route.fulfill({ body: '<h1>Back soon</h1>' }),
    'never answers': () => {},
    'has no such page': (route) => route.continue(),
  };
  for (const [name, respond] of Object.entries(failures)) {
    await t.test(`the page works as before when the API ${name}`, async (t) => {
      const { page, card, link, apiCalls, stopClock } = await openTab(t);
      await page.route(API_CALLS, respond);
      const links = `<a href="/works/${WORK_ID}">one</a> ${workLink('two')}`;
      const related = '<related-pages work-id="zzzz9999"></related-pages>';
      await page.goto(servePage(renderStory(links + RECAP, 'draft') + related));
      await stopClock();
      for (const text of ['two', 'one']) {
        await link(text).hover();
        await page.clock.runFor(1000);
      }

      t.equal((await apiCalls()).length, 2, 'neither element asks again');
      t.equal(await card.count(), 0);
      t.equal(await page.locator('[part]:visible').count(), 0);
      await link('one').click();
      await t.resolves(page.waitForURL(`**/works/${WORK_ID}`));
    });
  }

  await t.test('a slow answer opens a card only for a visitor still waiting', async (t) => {
    for (const isWaiting of [true, false]) {
      const { page, card, link, stopClock } = await openTab(t);
      const held = new Promise((resolve) => void page.route(API_CALLS, resolve));
      await page.goto(servePage(renderStory(LINKS + RECAP)));
      await stopClock();
      await link('one').hover();
      await page.clock.runFor(1000);
      if (!isWaiting) await link('other').hover();

      await (await held).continue();
      await page.locator('[part=list]').waitFor();
      t.equal(await card.isVisible(), isWaiting);
    }
  });

  await t.test('a new id replaces the previews, and a late answer is ignored', async (t) => {
    const { page, titlesIn } = await openTab(t);
    const held = new Promise((resolve) => void page.route(`**/all/${STORY_ID}`, resolve));
    await page.goto(servePage(renderStory(LINKS + RECAP)));
    const firstRoute = await held;
    await page
      .locator('linked-works')
      .evaluate((element, id) => element.setAttribute('page-id', id), OTHER_STORY_ID);
    await page.locator('[part=list]').waitFor();

    await Promise.all([page.waitForEvent('requestfinished'), firstRoute.continue()]);
    await page.evaluate(() => new Promise(requestIdleCallback));
    t.same(await titlesIn('linked-works-recap'), await titlesOf(OTHER_STORY_ID));
  });

  await t.test('moved elements keep working and ask for nothing again', async (t) => {
    const { page, card, link, apiCalls } = await openTab(t);
    await page.goto(servePage(renderStory(LINKS + RECAP) + RELATED));
    await page.locator('related-pages [part=list]').waitFor();
    await link('one').hover();
    await card.waitFor();

    await page.locator('main').evaluate((main) => main.append(...[...main.children].reverse()));
    await link('two').hover();
    await card.getByText('De viribus').waitFor();
    t.equal(await page.locator('[part=list]').count(), 2);
    t.equal((await apiCalls()).length, 2);
  });

  const tag = `<script src="${scriptUrl}"></script>`;
  const inclusions = {
    'as a module': { head: `<script type="module" src="${scriptUrl}"></script>` },
    twice: { head: tag + tag },
    'under a strict Content-Security-Policy': {
      headers: {
        'content-security-policy': `default-src 'none'; script-src ${apiUrl}; connect-src 'self' ${apiUrl}; require-trusted-types-for 'script'`,
      },
    },
  };
  for (const [name, options] of Object.entries(inclusions)) {
    await t.test(`the script works when included ${name}`, async (t) => {
      const { page, card, link, apiCalls } = await openTab(t);
      await page.goto(servePage(renderStory(LINKS + RECAP), options));
      await link('one').hover();
      t.equal(await card.evaluate((element) => getComputedStyle(element).display), 'flex');
      t.same(await apiCalls(), [`all/${STORY_ID}`]);
    });
  }

  await t.test('the script finds an API behind a path prefix', async (t) => {
    const { page, titlesIn } = await openTab(t);
    await page.route('**/prefix/**', async (route) => {
      const url = route.request().url().split('/prefix')[1];
      await route.fulfill({ response: await route.fetch({ url: apiUrl + url }) });
    });
    const head = '<script type="module" src="/prefix/content/v0/linked-works.js?v=2"></script>';
    await page.goto(servePage(renderStory(LINKS + RECAP), { head }));
    await page.locator('[part=list]').waitFor();
    t.same(await titlesIn('linked-works-recap'), await titlesOf(STORY_ID));
  });

  await t.test('ids are taken as people paste them, and a bad one is named', async (t) => {
    const { page } = await openTab(t);
    const warning = page.waitForEvent('console', (message) => message.type() === 'warning');
    const related = (id) => `<related-pages work-id="${id}"></related-pages>`;
    const url = `https://wellcomecollection.org/works/${WORK_ID}/items`;
    await page.goto(
      servePage(renderStory(LINKS + RECAP, ` ${STORY_ID} `) + related(url) + related('a22')),
    );
    await page.getByRole('heading', { name: 'Featured in this article' }).waitFor();
    await page.getByRole('heading', { name: 'Pages about this work' }).waitFor();
    t.match((await warning).text(), '"a22" is no Work id');
  });

  await t.test('related pages come a page at a time, and follow their Work id', async (t) => {
    const { page, titlesIn, apiCalls } = await openTab(t);
    const muchCited = 'm5cg8hkp';
    const { results } = await getJson(`all?linkedWork=${muchCited}`);
    const pageSize = results.length - 1;
    const setUrls = `<script>document.querySelector('related-pages').pageUrl = (page) => '/p/' + page.id</script>`;
    const body = `<related-pages work-id="${muchCited}" page-size="${pageSize}"></related-pages>`;
    await page.goto(servePage(body + setUrls + tag, { head: '' }));

    await page.getByRole('button', { name: 'Show more' }).press('Enter');
    const focused = page.locator('a:focus');
    t.match(await focused.getAttribute('href'), `/p/${results.at(-1).id}`);
    t.same(
      await titlesIn('related-pages'),
      results.map(({ title }) => title),
    );
    t.equal(await page.getByRole('button').count(), 0);

    await page.locator('related-pages').evaluate((element) => element.setAttribute('work-id', ''));
    t.same(await titlesIn('related-pages'), []);
    t.equal((await apiCalls()).length, 2, 'an empty id does not list every page');
  });
});
