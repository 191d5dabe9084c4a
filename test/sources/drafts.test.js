import * as prismic from '@prismicio/client';
import t from 'tap';
import { startSandbox } from '#apps/sandbox/sandbox';
import { parsePreviewRefs } from '#libs/prismic/preview-cookie';
import { createArticle } from '../support/content.js';

const sandbox = await startSandbox({ content: { documents: [createArticle('old')], works: [] } });
t.teardown(() => sandbox.close());
const { content, url } = sandbox;
const client = () => prismic.createClient('sandbox', { documentAPIEndpoint: `${url}/api/v2` });
const titlesAt = async (ref) =>
  (await client().get({ ref })).results.map(({ data }) => data.title[0].text);

t.test('a draft shows under its own ref only, until it is published', async (t) => {
  const ref = content.saveDraft(createArticle('new', { title: 'First try' }));
  t.strictSame(await titlesAt(ref), ['Article old', 'First try']);
  t.equal((await client().getByID('new', { ref })).last_publication_date, null);
  t.strictSame(await titlesAt(undefined), ['Article old']);

  t.equal(content.saveDraft(createArticle('new', { title: 'Second try' })), ref);
  t.strictSame(await titlesAt(ref), ['Article old', 'Second try']);

  content.publish(createArticle('new'));
  t.ok((await titlesAt(ref).catch((error) => error)) instanceof prismic.PreviewTokenExpiredError);
});

t.test('a script can save and discard a draft', async (t) => {
  const address = `${url}/sandbox/drafts/old`;
  const body = JSON.stringify(createArticle('old', { title: 'Edited' }));
  const { ref, previewUrl } = await (await fetch(address, { method: 'PUT', body })).json();
  t.equal((await titlesAt(ref))[0], 'Edited');
  const { headers } = await fetch(previewUrl, { redirect: 'manual' });
  t.equal(headers.get('location'), '/pages/old');
  t.strictSame(parsePreviewRefs({ cookie: headers.get('set-cookie') }), [ref]);

  await fetch(address, { method: 'DELETE' });
  t.equal((await fetch(previewUrl)).status, 404);
});

t.test('the preview cookie is read in each form that Prismic writes', async (t) => {
  const [a, b] = ['a', 'b'].map((repo) => `https://${repo}.prismic.io/previews/x:y?id=z`);
  const json = JSON.stringify({
    _tracker: 'abc',
    'a.prismic.io': { preview: a },
    'b.prismic.io': { preview: b },
  });
  const cases = [
    [a, [a]],
    [encodeURIComponent(a), [a]],
    [json, [a, b]],
    [encodeURIComponent(json), [a, b]],
    [json.replaceAll('"', '%22').replaceAll(',', '%2C'), [a, b]],
    ['{%22_tracker%22:%22abc%22}', []],
    ['m-aB_1:p-c2', ['m-aB_1:p-c2']],
    ['m-aB_1%3Ap-c2', ['m-aB_1:p-c2']],
    [encodeURIComponent(json.replace(a, 'm-aB_1:p-c2')), ['m-aB_1:p-c2', b]],
    ['%', []],
    ['', []],
  ];
  for (const [value, refs] of cases) {
    t.strictSame(
      parsePreviewRefs({ cookie: `x=1; io.prismic.preview=${value}; y=2` }),
      refs,
      value,
    );
  }
  t.strictSame(parsePreviewRefs({ cookie: `not.io.prismic.preview=${a}` }), []);
});
