import t from 'tap';
import { RECAP, renderStory, runWithBrowser, workLink } from '../support/browser.js';
import { startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';

await runWithBrowser(t, async ({ servePage, openTab }) => {
  const gateway = await startGateway(t, '/api/content/v0');
  const publicUrl = `${gateway.url}/api`;
  gateway.target = (await startSite(t, { env: { BASE_PATH: '/', PUBLIC_URL: publicUrl } })).url;

  await t.test('the script shows cards through a gateway that strips the prefix', async (t) => {
    const { page, titlesIn } = await openTab(t);
    const head = `<script src="${publicUrl}/content/v0/linked-works.js"></script>`;
    await page.goto(servePage(renderStory(workLink('Work') + RECAP), { head }));
    await page.locator('[part=list]').waitFor();
    t.ok((await titlesIn('linked-works-recap')).length > 0);
  });

  await t.test('Swagger UI loads and sends requests through that gateway', async (t) => {
    const { page } = await openTab(t);
    await page.goto(`${publicUrl}/content/v0/docs`);
    await page.getByText('Venues, with their opening times').click();
    const response = page.waitForResponse(`${publicUrl}/content/v0/venues*`);
    await page.getByRole('button', { name: 'Execute' }).click();
    t.equal((await response).status(), 200);
  });
});
