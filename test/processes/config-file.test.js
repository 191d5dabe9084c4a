import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { AIC_CONFIG_FILE, createPost, startAicCatalogue } from '../support/museums.js';
import { runCli } from '../support/processes.js';
import { startSources } from '../support/site.js';

async function startAicSources(t) {
  const catalogue = await startAicCatalogue(t);
  const urls = ['27992/a-sunday', '404'].map((path) => `https://www.artic.edu/artworks/${path}`);
  const content = { documents: [createPost('post', 'Dots', urls)], works: [] };
  const { env } = await startSources(t, { content, env: { CATALOGUE_API_URL: catalogue.url } });
  return { env, catalogue };
}

t.test(
  'inspect prints the record and each lookup of the example, and writes nothing',
  async (t) => {
    const { env, catalogue } = await startAicSources(t);
    const DATA_DIR = join(t.testdir(), 'data');
    const { stdout, exitCode } = await runCli(['inspect', 'post'], {
      ...env,
      DATA_DIR,
      CONFIG_FILE: AIC_CONFIG_FILE,
    });
    t.equal(exitCode, 0);
    const [{ display, links }] = JSON.parse(stdout).records;
    t.strictSame(display.linkedWorks, [
      {
        id: '27992',
        title: 'A Sunday on La Grande Jatte',
        type: 'Work',
        thumbnailUrl: 'https://images.example/iiif/2/abc/full/200,/0/default.jpg',
        date: '1884-86',
        mainContributor: 'Georges Seurat',
        workType: 'Painting',
        isOnline: false,
      },
    ]);
    t.strictSame(
      links.map(({ result }) => result),
      ['found', 'unknown'],
    );
    t.equal(catalogue.requests[0].headers['aic-user-agent'], 'content-api');
    t.throws(() => readFileSync(DATA_DIR), { code: 'ENOENT' });
  },
);

t.test('with no configured type, commands exit 1 and init writes a valid file', async (t) => {
  const { env } = await startAicSources(t);
  const cwd = t.testdir({ 'package.json': '{ "type": "commonjs" }' });
  for (const args of [['reindex', '--wait'], ['verify'], ['status']]) {
    t.match(
      await runCli(args, env, { cwd }),
      { exitCode: 1, all: /repository's types are: blog_post/ },
      args[0],
    );
  }
  t.match(await runCli(['init'], env, { cwd }), { exitCode: 0 });
  t.match(await runCli(['init'], env, { cwd }), { exitCode: 1, all: /already exists/ });
  t.match(await runCli(['reindex', '--wait'], env, { cwd }), { exitCode: 0, all: /1 written/ });
  t.notMatch((await runCli(['status'], env, { cwd })).all, /configured type/);
});

t.test('an invalid configuration stops start-up, and names each bad key', async (t) => {
  const cwd = t.testdir({
    'content-api.config.mjs': `export default {
      contentTypes: { post: { lable: 'Post' } },
      catalogue: { workUrl: 'https://museum.example/objects', batchSize: 0 },
      timeZone: 'Chicago',
    };`,
  });
  const { exitCode, all } = await runCli(['start'], { PORT: '0' }, { cwd });
  t.equal(exitCode, 1);
  const keys = ['post.label', 'post.lable', 'workUrl', 'batchSize', 'fetchWorks', 'timeZone'];
  for (const key of keys) t.match(all, new RegExp(`${key} (must be|is not a known key)`));
  t.match(await runCli(['status'], { CONFIG_FILE: 'absent.ts' }, { cwd }), {
    exitCode: 1,
    all: /Cannot load.*absent\.ts/,
  });
});
