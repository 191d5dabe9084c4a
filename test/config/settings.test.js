import { homedir } from 'node:os';
import t from 'tap';
import { readSettings } from '#libs/config/settings';
import { WELLCOME } from '#libs/presets/wellcome/index';

/** A site holds closures, which are never equal, so its hash stands for it. */
function readComparable(env) {
  const { site, ...settings } = readSettings(env, WELLCOME);
  return { ...settings, transformId: site.transformId };
}

t.test('settings are taken as people write them', async (t) => {
  const clean = {
    PORT: '80',
    PRISMIC_REPOSITORY: 'a',
    ADMIN_TOKEN: 'it"s',
    REINDEX_CRON: '0 4 * * *',
  };
  for (const wrap of [(v) => `"${v}"`, (v) => `'${v}'\r`, (v) => ` " ${v} " `]) {
    const written = Object.entries(clean).map(([name, value]) => [name, wrap(value)]);
    t.strictSame(readComparable(Object.fromEntries(written)), readComparable(clean));
  }
  t.equal(
    readSettings({ ADMIN_TOKEN: '""' }, WELLCOME).adminToken,
    undefined,
    'the door stays shut',
  );
  t.equal(readSettings({ DATA_DIR: '~/data' }, WELLCOME).dataDir, `${homedir()}/data`);

  const root = 'https://example.org/api';
  for (const end of ['', '/', '/content/v0/', '/content/v0/all'])
    t.equal(readSettings({ PUBLIC_URL: root + end }, WELLCOME).publicUrl, root);
  for (const PUBLIC_URL of [`${root}?x=1`, 'ftp://example.org', 'example.org'])
    t.throws(() => readSettings({ PUBLIC_URL }, WELLCOME), /PUBLIC_URL must be a URL/);
});
