import t from 'tap';
import { runWithBrowser } from '../support/browser.js';
import { createPost, KEYED_CONFIG, startKeyedCatalogue } from '../support/museums.js';

const WORK_URL = 'https://museum.example/objects/SK-A.1';
const catalogue = await startKeyedCatalogue(t, { 'SK-A.1': { name: 'Un vase', isOnline: true } });
const documents = [
  createPost('english', 'Vases', [WORK_URL]),
  createPost('french', 'Les vases', [WORK_URL], { lang: 'fr-fr', uid: 'les-vases' }),
];

await runWithBrowser(
  t,
  async ({ servePage, openTab }) => {
    await t.test('cards and related pages follow the configuration and the language', async (t) => {
      const { page } = await openTab(t);
      await page.goto(
        servePage(`<script>document.documentElement.lang = 'fr-FR'</script>
          <linked-works page-id="french">
            <a href="/fr/objects/SK-A.1">un lien</a><linked-works-recap></linked-works-recap>
          </linked-works>
          <related-pages work-id="SK-A.1" lang="fr-fr" page-url="/{lang}/{uid}"></related-pages>`),
      );
      const recap = page.locator('linked-works-recap');
      t.equal(await recap.getByRole('link').getAttribute('href'), WORK_URL);
      t.match(await recap.getByRole('link').textContent(), /Un vase.*En ligne/s);
      t.match(
        await page.locator('related-pages').getByRole('link').getAttribute('href'),
        /\/fr-fr\/les-vases$/,
      );
      await page.getByText('un lien').hover();
      await page.getByRole('tooltip').getByText('Un vase').waitFor();
    });
  },
  {
    config: KEYED_CONFIG,
    env: { CATALOGUE_API_URL: catalogue.url },
    content: { documents, works: [] },
  },
);
