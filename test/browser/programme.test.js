import t from 'tap';
import { describeDate } from '#apps/sandbox/demo/dates';
import { findAxeViolations, PHONE, runWithBrowser } from '../support/browser.js';

const WORKSHOP_ID = 'aGp0YREAACIAe4Wg';

await runWithBrowser(t, async ({ sandbox, openTab, getJson }) => {
  const fetchTitles = async (path) =>
    (await getJson(`${path}&pageSize=12`)).results.map(({ title }) => title);

  async function open(t, name, options) {
    const { page, link } = await openTab(t, options);
    await page.goto(sandbox.url);
    await link(name).click();
    await page.getByRole('heading', { level: 1, name }).waitFor();
    const choice = (text) => page.getByLabel('Filters').getByRole('link', { name: text });
    return {
      page,
      link,
      choice,
      titles: () => page.locator('.tiles h2').allTextContents(),
      /** Gives the count that the choice showed. */
      async choose(text) {
        const [href, label] = [
          await choice(text).getAttribute('href'),
          await choice(text).innerText(),
        ];
        await choice(text).click();
        await page.waitForURL(sandbox.url + href);
        return Number(/\d+$/.exec(label)?.[0]);
      },
    };
  }

  await t.test('a visitor narrows What’s on, and each count is what they get', async (t) => {
    const { choice, choose, titles } = await open(t, 'What’s on');
    t.strictSame(await titles(), await fetchTitles('events?timespan=future'));
    t.equal(await choose('Families'), 2);
    t.strictSame((await titles()).sort(), ['Make a paper wing', 'Open doors day']);
    t.equal(await choice('Families').getAttribute('aria-current'), 'true');
    t.equal(await choose('Past events'), 1);
    t.strictSame(await titles(), ['Make a paper wing']);
    await choose('Families');
    t.equal(await choose('Catch-up event'), 1);
    t.strictSame(await titles(), ['Why do we yawn?']);
  });

  await t.test('Stories keeps its filters through a search, and has pages', async (t) => {
    const { page, link, choose, titles } = await open(t, 'Stories');
    await link('Next page').click();
    await link('Previous page').waitFor();
    t.strictSame(await titles(), await fetchTitles('articles?page=2'));
    t.equal(await choose('Essay'), (await titles()).length);
    await page.getByRole('searchbox').fill('pump');
    await page.keyboard.press('Enter');
    await page.waitForURL(/query=pump.*format=/);
    t.strictSame(await titles(), ['The Broad Street pump']);
  });

  await t.test('an event tile shows the time that matched, with its availability', async (t) => {
    const { page } = await openTab(t);
    async function getTileTime(path, title) {
      await page.goto(sandbox.url + path);
      return page.locator('.tiles li', { hasText: title }).locator('.when').innerText();
    }
    const { times } = await getJson(`events/${WORKSHOP_ID}`);
    const [pastDay, nextDay] = times.map(({ startDateTime }) => describeDate(startDateTime));
    const workshop = 'Make a paper wing';
    t.match(
      await getTileTime('/whats-on?timespan=past', workshop),
      new RegExp(`^${pastDay}.*11:00.*13:00$`),
    );
    t.match(
      await getTileTime('/whats-on', workshop),
      new RegExp(`^${nextDay}.*13:00 · Fully booked · 1 other time$`),
    );
    t.match(
      await getTileTime('/whats-on', 'Open doors day'),
      /^Print your own poster · .*10:00.*13:00 · 1 other time$/,
    );
    t.match(
      await getTileTime('/?query=paper+wing', workshop),
      new RegExp(`^${nextDay}.*13:00 · Fully booked · 1 other time$`),
    );
  });

  await t.test('event, exhibition and visit pages have their practical details', async (t) => {
    const { page } = await openTab(t);
    async function getText(path) {
      await page.goto(sandbox.url + path);
      return page.locator('main').innerText();
    }
    const { locations } = await getJson(`events/${WORKSHOP_ID}`);
    t.match(
      await getText(`/pages/${WORKSHOP_ID}`),
      new RegExp(`13:00 · Fully booked.*Where\\s+${locations.places[0].label}.*Cost\\s+£4`, 's'),
    );
    t.match(
      await getText('/pages/aGp0dBEAACMAe6Od'),
      /10:00.{1,3}18:00.*Access\s+British Sign Language.*Schedule\s+Print your own poster.*A scratch choir.*16:00/s,
    );
    t.strictSame(await findAxeViolations(page), []);
    const [exhibition] = (await getJson('events?query=ticking+over')).results;
    t.match(
      await getText(`/pages/${exhibition.id}`),
      `– ${describeDate(exhibition.times[0].endDateTime)}`,
    );
    t.match(await getText('/opening-times'), /Closed on [^,\n]+\.\s+Special hours: .*12:00.*16:00/);

    const [visitPage] = (await getJson('all?query=visit+us&type=Page')).results;
    const visitText = await getText(`/pages/${visitPage.id}`);
    for (const { title, regularOpeningDays } of (await getJson('venues?title=galleries,library'))
      .results) {
      const days = regularOpeningDays
        .filter(({ isClosed }) => !isClosed)
        .map(({ dayOfWeek }) => dayOfWeek);
      t.match(visitText, new RegExp(`${title}( are open)? from ${days[0]} to ${days.at(-1)}`, 'i'));
    }
  });

  await t.test('an active filter with no results stays visible and can be removed', async (t) => {
    const { page, choice, choose, titles } = await open(t, 'What’s on');
    await page.goto(`${sandbox.url}/whats-on?isAvailableOnline=true&audience=unknown`);
    t.equal(await choice('Catch-up event').getAttribute('aria-current'), 'true');
    t.equal(await choose('Catch-up event'), 0);
    await choose('unknown');
    t.strictSame(await titles(), await fetchTitles('events?timespan=future'));
  });

  await t.test('on a phone, each action scrolls to the numbered results', async (t) => {
    const { page, link, choose } = await open(t, 'Stories', PHONE);
    const count = page.locator('.count');
    const isAtResults = async () => {
      await page.waitForFunction(() => scrollY > 0 && location.hash === '#results');
      const { y } = await count.boundingBox();
      return y >= 0 && y < PHONE.viewport.height / 2;
    };
    await link('Skip to results').click();
    t.ok(await isAtResults());
    await link('Next page').click();
    await count.getByText('Page 2 of 2').waitFor();
    t.ok(await isAtResults());
    await choose('Essay');
    t.ok(await isAtResults());

    await page.goto(`${sandbox.url}/stories?page=9`);
    t.equal(
      await page.getByRole('status').innerText(),
      'There is no page 9. The results end on page 2.',
    );
    await link('Go to the last page').click();
    await t.resolves(count.getByText('Page 2 of 2').waitFor());
  });

  await t.test('a bad filter is explained', async (t) => {
    const markup = await (await fetch(`${sandbox.url}/whats-on?timespan=<b>`)).text();
    t.match(markup, 'timespan must be one of');
    t.notMatch(markup, '<b>');
  });

  for (const name of ['What’s on', 'Stories', 'Opening times']) {
    await t.test(`${name} fits a phone, and passes axe`, async (t) => {
      const { page } = await open(t, name, PHONE);
      if (name === 'Opening times')
        t.match(await page.locator('main').innerText(), /Library.*Saturday\s+10:00–16:00/s);
      t.equal(
        await page.evaluate(() => document.documentElement.scrollWidth),
        PHONE.viewport.width,
      );
      t.strictSame(await findAxeViolations(page), []);
    });
  }
});
