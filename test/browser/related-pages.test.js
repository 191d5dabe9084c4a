import t from 'tap';
import { prismicDocument, richText, slice, workUrl } from '#apps/sandbox/sample/fields';
import { RECAP, renderStory, runWithBrowser, workLink } from '../support/browser.js';
import { createArticle, createWork } from '../support/content.js';
import { waitUntil } from '../support/site.js';

const [CITED, AUDIO] = ['cted2345', 'hrdd2345'];

await runWithBrowser(t, async ({ site, servePage, openTab }) => {
  const linkTo = (id) => richText(`[x](${workUrl(id)})`);
  const slices = [slice('guide_stop', { caption: linkTo(CITED), transcript: linkTo(AUDIO) })];
  const documents = [
    createArticle('tale', { uid: 'tale', links: [CITED] }),
    createArticle('talk', { uid: 'talk', type: 'events', links: [CITED] }),
    createArticle('walk', { uid: 'walk', type: 'visual-stories', links: [CITED] }),
    prismicDocument({
      id: 'tour',
      uid: 'tour',
      type: 'exhibition-highlight-tours',
      data: { slices },
    }),
  ];
  site.content.load({ documents, works: [createWork(CITED), createWork(AUDIO)] });
  await site.reindex(...documents.map(({ id }) => id));

  const related = (attributes, id = CITED) =>
    `<related-pages work-id="${id}" ${attributes}></related-pages>`;
  async function pathsWith(t, attributes, id) {
    const { page } = await openTab(t);
    await page.goto(servePage(related(attributes, id)));
    await page.locator('[part=list]').waitFor();
    return page.locator('a').evaluateAll((links) => links.map((a) => a.pathname).sort());
  }

  await t.test('`type` keeps a URL pattern to the pages that it fits', async (t) => {
    t.strictSame(await pathsWith(t, 'type="Article" page-url="/stories/{uid}"'), ['/stories/tale']);
    t.strictSame(await pathsWith(t, 'type="event, visual-story"'), [
      '/event/talk',
      '/visual-story/walk',
    ]);

    const { page } = await openTab(t);
    const warning = page.waitForEvent('console', (message) => message.type() === 'warning');
    await page.goto(servePage(related('type="Story"')));
    t.match((await warning).text(), /^<related-pages>: type .*Story/);
  });

  await t.test('each tour has its own URL, and cites its own Works', async (t) => {
    const tour = '/exhibition-highlight-tour/tour';
    t.strictSame(await pathsWith(t, 'type="Exhibition highlight tour"'), [tour, `${tour}/bsl`]);
    t.strictSame(await pathsWith(t, '', AUDIO), [tour]);
  });

  await t.test('any page-size shows cards', async (t) => {
    for (const [size, count] of Object.entries({ 101: 5, 0: 5, '-1': 5, 2.5: 2, many: 5 })) {
      t.equal((await pathsWith(t, `page-size="${size}"`)).length, count, size);
    }
  });

  await t.test('a failed “Show more” says so, and can be tried again', async (t) => {
    const { page } = await openTab(t);
    await page.route('**/all?*page=2', (route) => route.abort(), { times: 1 });
    await page.goto(servePage(related('page-size="2"')));
    await page.getByRole('button', { name: 'Show more' }).press('Enter');
    await page.getByRole('status').getByText('That did not load').waitFor();
    t.equal(await page.locator('a').count(), 2);

    await page.keyboard.press('Enter');
    await page.locator('li:nth-child(3) a:focus').waitFor();
    t.equal(await page.locator('a').count(), 4);
    t.equal(await page.getByRole('status').textContent(), '');
  });

  await t.test('“Show more” does not repeat a card after a publish', async (t) => {
    const id = 'shft2345';
    const createCitingArticle = (day) =>
      createArticle(`day${day}`, {
        title: `Day ${day}`,
        links: [id],
        published: `2025-01-0${day}`,
      });
    site.content.load({ documents: [1, 2, 3].map(createCitingArticle), works: [createWork(id)] });
    await site.reindex('day1', 'day2', 'day3');
    const { page, titlesIn } = await openTab(t);
    await page.goto(servePage(related('page-size="2"', id)));
    await page.locator('[part=list]').waitFor();

    site.content.publish(createCitingArticle(4));
    await site.reindex('day4');
    await page.getByRole('button', { name: 'Show more' }).click();
    await page.getByText('Day 1').waitFor();
    t.strictSame(await titlesIn('related-pages'), ['Day 3', 'Day 2', 'Day 1']);
  });

  await t.test('after Back, `no-cache` asks again and the default does not', async (t) => {
    for (const cache of ['no-cache', 'default']) {
      const { page, apiCalls } = await openTab(t);
      // The driver loses hold of a restored page, so the page itself reports what it shows.
      const reporter = `<script>
        onpageshow = ({ persisted }) => persisted && setInterval(() => {
          const shown = [...document.querySelectorAll('linked-works-recap, related-pages')];
          console.log(shown.map(({ shadowRoot }) => shadowRoot.textContent).join());
        }, 25);
      </script>`;
      const works = renderStory(workLink('one', CITED) + RECAP, 'tale').replace(
        '>',
        ` cache="${cache}">`,
      );
      await page.goto(servePage(works + related(`cache="${cache}" page-size="3"`) + reporter));
      await page.getByRole('button', { name: 'Show more' }).click();
      await page.locator('li:nth-child(5)').waitFor();
      await page.locator('linked-works-recap a').waitFor();
      t.equal((await apiCalls()).length, 3);
      await page.goto(servePage('Elsewhere'));

      site.content.setWork(createWork(CITED, `Work for ${cache}`));
      site.content.publish(createArticle('tale', { title: `Page for ${cache}`, links: [CITED] }));
      await site.refreshWorks(CITED);
      await site.reindex('tale');
      await waitUntil(async () =>
        JSON.stringify(await site.list({ linkedWork: CITED, pageSize: 3 })).includes(
          `Work for ${cache}`,
        ),
      );

      const reports = [];
      page.on('console', (message) => reports.push(message.text()));
      await page.evaluate(() => history.back());
      if (cache === 'no-cache') {
        await waitUntil(() => /Work for no-cache.*Page for no-cache/.test(reports.at(-1)), 15_000);
        t.match(reports.at(-1), /^(?!.*Show more)/, 'all that was shown stays');
      } else {
        await waitUntil(() => reports.length > 10, 15_000);
        t.match(reports.at(-1), /Work for no-cache.*Page for no-cache/);
      }
    }
  });
});
