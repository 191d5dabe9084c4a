import t from 'tap';
import { Value } from 'typebox/value';
import { DEFAULT_SITE } from '#apps/sandbox/site';
import { createTitledDocument } from '../collections/programme.js';
import { startSite } from '../support/site.js';

const MEMBER_SCHEMAS = DEFAULT_SITE.addressableSchemas.members;
const TYPE_LABELS = [...new Set(DEFAULT_SITE.contentTypes.values().map(({ label }) => label))];

t.test('each page matches exactly the member of the union that its type selects', async (t) => {
  const site = await startSite(t);
  site.content.publish(createTitledDocument('seasons', 'untitled', '', { title: [] }));
  await site.reindex('untitled');
  t.equal((await site.get('untitled')).title, '');

  const { results } = await site.list({ pageSize: 100 });
  t.strictSame(new Set(results.map(({ type }) => type)).size, TYPE_LABELS.length);
  const invalidPages = results.filter((page) => {
    const member = MEMBER_SCHEMAS.find(({ properties }) => properties.type.const === page.type);
    return !Value.Check({ ...member, additionalProperties: false }, page);
  });
  t.strictSame(invalidPages, []);

  const { schemas } = (await site.request('/content/v0/openapi.json')).body.components;
  const { oneOf, discriminator } = schemas.Addressable;
  t.strictSame(Object.keys(discriminator.mapping), TYPE_LABELS);
  t.strictSame(
    Object.values(discriminator.mapping),
    oneOf.map(({ $ref }) => $ref),
  );
  for (const { $ref } of oneOf)
    t.ok(schemas[$ref.split('/').at(-1)].required.includes('title'), $ref);
});
