import t from 'tap';
import { prismicDocument, promo, textSlice, workUrl } from '#apps/sandbox/sample/fields';
import {
  findAxeViolations,
  isInViewport,
  PHONE,
  RECAP,
  renderStory,
  runWithBrowser,
  WORK_ID,
  workLink,
} from '../support/browser.js';
import { waitUntil } from '../support/site.js';

const LINKS = `<p>${workLink('one')} and ${workLink('merged', 'mrgd2345')}
  and ${workLink('deleted', 'dltd2345')}</p>`;

await runWithBrowser(t, async ({ sandbox, servePage, openTab, waitForApi }) => {
  const openStory = (t, content, options) => openPage(t, renderStory(content + RECAP), options);

  /** A page whose previews have loaded, with its clock stopped. */
  async function openPage(t, body, options) {
    const tab = await openTab(t, options);
    await tab.page.goto(servePage(body));
    await tab.page.locator('linked-works-recap [part=list]').waitFor({ state: 'attached' });
    await tab.stopClock();
    /** The title on show after `ms` more, if any. */
    const titleAfter = async (ms) => {
      await tab.page.clock.runFor(ms);
      return (await tab.card.locator('[part=title]').allTextContents())[0];
    };
    return { ...tab, titleAfter };
  }

  await t.test('a card opens after 300 ms, stays while hovered, and then closes', async (t) => {
    const { page, card, link, titleAfter } = await openStory(t, LINKS);
    await link('one').hover();
    t.notOk(await titleAfter(250));
    t.match(await titleAfter(100), 'Ueber den Krebs');

    const { x, y } = await card.boundingBox();
    await page.mouse.move(x + 20, y + 20, { steps: 20 });
    t.match(await titleAfter(60_000), 'Ueber den Krebs');
    await page.mouse.move(900, 5);
    t.notOk(await titleAfter(350));
  });

  await t.test('Escape closes a hovered card until the pointer comes back', async (t) => {
    const { page, link, titleAfter } = await openStory(t, LINKS);
    await link('one').hover();
    t.ok(await titleAfter(300));
    await page.keyboard.press('Escape');
    t.notOk(await titleAfter(0));
    t.notOk(await titleAfter(1000));

    await page.mouse.move(900, 5);
    await link('one').hover();
    t.ok(await titleAfter(300));
  });

  await t.test('the keyboard opens, moves and dismisses cards', async (t) => {
    const { page, link, titleAfter } = await openStory(t, LINKS);
    await page.keyboard.press('Tab');
    t.match(await titleAfter(300), 'Ueber den Krebs');
    t.match(await link('one').getAttribute('aria-description'), /Wolter.*Books, 1900, Online$/);

    await page.keyboard.press('Escape');
    t.notOk(await titleAfter(0));
    t.equal(await page.locator(':focus').textContent(), 'one', 'the focus stays put');
    t.equal(await link('one').getAttribute('aria-description'), null);

    await page.keyboard.press('Tab');
    t.match(await titleAfter(300), 'De viribus', 'a merged id finds its Work');
    await page.keyboard.press('Tab');
    t.notOk(await titleAfter(300), 'a deleted Work has no card');
  });

  await t.test('Escape holds while the pointer moves within a link’s markup', async (t) => {
    const { page, titleAfter } = await openStory(t, workLink('<em>De</em> viribus <b>1791</b>'));
    await page.locator('main em').hover();
    t.ok(await titleAfter(300));
    await page.keyboard.press('Escape');
    await page.locator('main a > b').hover();
    t.notOk(await titleAfter(1000));
  });

  await t.test('a link that scrolls under a resting pointer takes no card', async (t) => {
    const wide = `<a href="/works/mrgd2345" style="display:block;height:600px">wide</a>`;
    const { page, link, titleAfter } = await openStory(
      t,
      `<p style="margin:1500px 0">${workLink('one')}${wide}</p>`,
    );
    await page.mouse.move(800, 600);
    await page.keyboard.press('Tab');
    await waitUntil(() => link('wide').evaluate((a) => a.matches(':hover')));
    t.match(await titleAfter(1000), 'Ueber den Krebs');

    await page.mouse.move(801, 601);
    t.match(await titleAfter(300), 'De viribus', 'until the pointer moves');
  });

  const dialogs = {
    'inside the element': renderStory(`<dialog>${LINKS}</dialog>${RECAP}`),
    'around the element': `<dialog>${renderStory(LINKS + RECAP)}</dialog>`,
  };
  for (const [name, markup] of Object.entries(dialogs)) {
    await t.test(`a card can be hovered in a modal dialog ${name}`, async (t) => {
      const theme = '<style>linked-works::part(popup) { color: rgb(1, 2, 3) }</style>';
      const { page, card, link, titleAfter } = await openPage(t, theme + markup);
      const dialog = page.locator('dialog');
      await dialog.evaluate((dialog) => dialog.showModal());
      const before = await dialog.innerHTML();
      await link('merged').hover();
      t.match(await titleAfter(300), 'De viribus');

      const { x, y } = await card.boundingBox();
      await page.mouse.move(x + 20, y + 40, { steps: 10 });
      t.match(await titleAfter(60_000), 'De viribus');
      t.equal(await card.evaluate((card) => getComputedStyle(card).color), 'rgb(1, 2, 3)');

      await page.keyboard.press('Escape');
      t.notOk(await titleAfter(0));
      t.ok(await dialog.isVisible(), 'the first Escape closes only the card');
      t.equal(await dialog.innerHTML(), before, 'nothing is left in the dialog');
      await link('one').hover();
      t.match(await titleAfter(300), 'Ueber den Krebs');
    });
  }

  for (const zoomed of ['html { zoom: 1.5 }', 'main { zoom: 2 }', 'main { zoom: 0.5 }']) {
    await t.test(`a card stays on the screen and by its link under ${zoomed}`, async (t) => {
      const corner = `<p style="position:fixed;right:0;bottom:0">${workLink('one')}</p>`;
      const { page, card, link } = await openStory(t, `<style>${zoomed}</style>${corner}`);
      await page.keyboard.press('Tab');
      await page.clock.runFor(300);
      t.ok(await isInViewport(card));
      const [a, b] = [await card.boundingBox(), await link('one').boundingBox()];
      t.equal(Math.round(b.y - a.y - a.height), 8);
    });
  }

  await t.test('at 360 px with text at 200%, a title has room for words', async (t) => {
    const large = '<style>html { font-size: 200% } main { padding: 0 0.5rem }</style>';
    const related = `<related-pages work-id="${WORK_ID}"></related-pages>`;
    const { page, card } = await openStory(t, large + LINKS + related, PHONE);
    await page.keyboard.press('Tab');
    await page.clock.runFor(300);
    for (const within of [
      card,
      page.locator('linked-works-recap'),
      page.locator('related-pages'),
    ]) {
      const { width } = await within.locator('[part=title]').first().boundingBox();
      t.ok(width > 240, `${width} px`);
    }
    t.ok(await isInViewport(card));
    t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });

  for (const [width, height, fontSize] of [
    [360, 640, '200%'],
    [640, 310, '100%'],
  ]) {
    await t.test(
      `a card that fits on neither side leaves its link clickable at ${width}x${height}`,
      async (t) => {
        const style = `<style>html { font-size: ${fontSize} } p { position: fixed; top: 46%; margin: 0 }</style>`;
        const { card, link, titleAfter } = await openStory(t, `${style}<p>${workLink('one')}</p>`, {
          viewport: { width, height },
        });
        await link('one').hover();
        t.match(await titleAfter(300), 'Ueber den Krebs');
        const [cardBox, linkBox] = [await card.boundingBox(), await link('one').boundingBox()];
        t.ok(cardBox.y >= linkBox.y + linkBox.height || cardBox.y + cardBox.height <= linkBox.y);
        t.ok(await isInViewport(card));
        t.notOk(
          await card.locator('[part=frame]').isVisible(),
          'the image is omitted for the text',
        );
      },
    );
  }

  await t.test('every form of Work URL finds its card', async (t) => {
    const url = workUrl(WORK_ID);
    const forms = [
      ...['/items', '/images?id=abc', '/', '?query=nose', '#details'].map((end) => url + end),
      ` ${url.toUpperCase()} `,
      `http://www.wellcomecollection.org/works/${WORK_ID}`,
      `wellcomecollection.org/works/${WORK_ID}`,
      `/works/${WORK_ID}`,
      `https://eur01.safelinks.protection.outlook.com/?url=${encodeURIComponent(url)}`,
    ];
    const links = forms.map((href, n) => `<a href="${href}"><em>form ${n}</em></a>`).join(' ');
    const { page, link, titleAfter } = await openStory(t, links);
    for (const [n, href] of forms.entries()) {
      await page.keyboard.press('Escape');
      await link(`form ${n}`).hover();
      t.match(await titleAfter(300), 'Ueber den Krebs', href);
    }
  });

  await t.test('a card goes when a framework removes or repoints its link', async (t) => {
    const { link, titleAfter } = await openStory(t, LINKS);
    const changes = { merged: (a) => (a.href = '/about'), one: (a) => a.remove() };
    for (const [name, change] of Object.entries(changes)) {
      await link(name).focus();
      t.ok(await titleAfter(300));
      await link(name).evaluate(change);
      t.notOk(await titleAfter(0));
    }
  });

  await t.test('a card stays inside a 360 px screen, and off its link', async (t) => {
    const corners = ['top:0;left:0', 'top:0;right:0', 'bottom:0;left:0', 'bottom:0;right:0'];
    const clipped = 'position:fixed;overflow:hidden;transform:scale(1)';
    const links = corners.map((at) => `<div style="${clipped};${at}">${workLink(at)}</div>`);
    const { page, card, link } = await openStory(t, links.join(''), PHONE);
    for (const corner of corners) {
      await page.keyboard.press('Tab');
      await page.clock.runFor(300);
      t.ok(await isInViewport(card), corner);
      const [a, b] = [await card.boundingBox(), await link(corner).boundingBox()];
      t.ok(a.y >= b.y + b.height || b.y >= a.y + a.height, 'the link is not covered');
    }
  });

  await t.test('a tap is a plain link', async (t) => {
    const { page, link, apiCalls, stopClock } = await openTab(t, PHONE);
    await page.goto(servePage(renderStory(`<a href="/works/${WORK_ID}">one</a>`)));
    await stopClock();
    await link('one').tap();
    await page.waitForURL(`**/works/${WORK_ID}`);
    t.same(await apiCalls(), []);
  });

  await t.test('a card fades in unless motion is reduced, and takes a theme', async (t) => {
    const theme = '<style>main { --linked-works-background: rgb(1, 2, 3) }</style>';
    const { page, card, link } = await openStory(t, theme + LINKS);
    const styleOf = (name) => card.evaluate((card, name) => getComputedStyle(card)[name], name);
    await link('one').hover();
    await page.clock.runFor(300);
    t.equal(await styleOf('backgroundColor'), 'rgb(1, 2, 3)');
    t.not(await styleOf('animationName'), 'none');
    await page.emulateMedia({ reducedMotion: 'reduce' });
    t.equal(await styleOf('animationName'), 'none');
  });

  await t.test('markup in data is shown as text, and only http(s) URLs are used', async (t) => {
    const title =
      '<img src=x onerror="throw 1"><script>throw 2</script> &amp; <strong>bold</strong>';
    const id = 'mrkp2345';
    await sandbox.editor.setWork({ id, title, thumbnail: { url: 'javascript:throw 3' } });
    const data = {
      title,
      promo: promo(title, { url: 'data:image/svg+xml,<svg/>' }),
      body: [textSlice(`[A link](${workUrl(id)})`)],
    };
    await sandbox.editor.publish(prismicDocument({ id: 'markup', type: 'articles', data }));
    await waitForApi(`all?linkedWork=${id}`, ({ results }) => results[0]?.linkedWorks.length);

    const { page, card, link, titlesIn } = await openTab(t);
    const recap = '<linked-works-recap work-url="javascript:throw 4"></linked-works-recap>';
    const related = `<related-pages work-id="${id}"></related-pages>`;
    await page.goto(servePage(renderStory(workLink('one', id) + recap, 'markup') + related));
    await page.locator('related-pages [part=list]').waitFor();
    await link('one').hover();
    await card.waitFor();

    t.same(await titlesIn('main'), [title, title, title]);
    t.equal(await page.locator('main :is(img, script, strong, [href^=javascript])').count(), 0);
    t.same(await findAxeViolations(page), []);

    for (const path of ['/', '/works', `/works/${id}`, '/pages/markup']) {
      await page.goto(`${sandbox.url}${path}?query=bold`);
      t.match(await page.locator('main').innerText(), title, `the demo’s ${path}`);
    }
  });
});
