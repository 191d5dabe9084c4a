import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { sentenceCase } from 'es-toolkit';
import { listWorkIds } from '../../libs/addressables/page-links.ts';
import { addPreviews } from '../../libs/addressables/previews.ts';
import { createSources, type Sources } from '../../libs/clients/sources.ts';
import { readSettings, type Settings } from '../../libs/config/settings.ts';
import type { Config } from '../../libs/config/types.ts';
import { buildRecords, readInputs } from '../../libs/content/build-records.ts';
import { formatError, OperationalError } from '../../libs/errors.ts';
import { WELLCOME } from '../../libs/presets/wellcome/index.ts';
import { describePlace } from '../../libs/reports/link-place.ts';
import { collectChains, followRedirects } from '../../libs/works/redirect-chain.ts';
import { CONFIG_FILE_NAMES, loadConfig } from './load-config.ts';
import { printJson } from './output.ts';
import { PRISMIC_IDS, readIds } from './read-ids.ts';

const STARTER_FILE = 'content-api.config.ts';

/** Opens neither the store nor the queue, so these commands cannot write to them. */
function openSources(config: Config): Sources & { settings: Settings } {
  const settings = readSettings(process.env, config, { repository: true });
  return { ...createSources(settings, new AbortController().signal), settings };
}

/** Writes a starter configuration that has the repository's types. */
export async function initConfig(): Promise<void> {
  const existing = CONFIG_FILE_NAMES.find((name) => existsSync(name));
  if (existing) throw new OperationalError(`${existing} already exists, and was left unchanged.`);
  const types = await openSources(WELLCOME).prismic.listTypes();
  if (types.length === 0) throw new OperationalError('The Prismic repository has no types yet.');
  await writeFile(STARTER_FILE, renderStarterFile(types), { flag: 'wx' });
  console.log(`Wrote ${STARTER_FILE}, with these types: ${types.join(', ')}.`);
  console.log(
    'Remove the types that are not pages, fill in `catalogue`, and try `content-api inspect ID`.',
  );
}

function renderStarterFile(types: string[]): string {
  const lines = types.map(
    (type) => `    ${JSON.stringify(type)}: { label: ${JSON.stringify(sentenceCase(type))} },`,
  );
  return `import { defineConfig } from 'content-api/config';

export default defineConfig({
  // Keep the types that are pages. Add title, description or image if a field has another name.
  contentTypes: {
${lines.join('\n')}
  },
  catalogue: {
    // Replace this with a Work's public URL.
    workUrl: 'https://museum.example/objects/{id}',
    async fetchWorks(ids, { fetchJson }) {
      // Request the ids with fetchJson(url), and return one result for each, such as
      // { '12': { status: 'found', work: { title: 'A vase' } }, '13': { status: 'unknown' } }.
      throw new Error('fetchWorks in ${STARTER_FILE} is not written yet.');
    },
  },
});
`;
}

/** Prints what would be indexed for one document, with each Work link and its lookup result. */
export async function inspectDocument(argument: string): Promise<void> {
  const [id = ''] = await readIds([argument], PRISMIC_IDS);
  const { prismic, catalogue, settings } = openSources((await loadConfig()).config);
  const { site } = settings;
  const ref = await prismic.fetchMasterRef();
  const fetchDocument = (documentId: string) => prismic.fetchDocument(documentId, ref, 'high');
  const document = await fetchDocument(id);
  if (!document) throw new OperationalError(`Prismic has no published document with the id ${id}.`);
  const records = buildRecords(await readInputs(document, fetchDocument, site), site);
  if (records.length === 0) {
    throw new OperationalError(`${id} has the type "${document.type}", which is not indexed.`, {
      remediation: `Add it to contentTypes, which has: ${[...site.contentTypes.keys()].join(', ')}.`,
    });
  }

  const errors = new Map<string, string>();
  const chains = await collectChains(
    listWorkIds(records.flatMap(({ source }) => source.links)),
    (workId) =>
      followRedirects(workId, (hopId) => catalogue.lookUpWork(hopId, 'high')).catch((error) => {
        errors.set(workId, formatError(error));
        return [];
      }),
  );
  const describeLookup = (workId: string | undefined) => {
    if (!workId) return 'invalid id';
    if (errors.has(workId)) return `failed: ${errors.get(workId)}`;
    const steps = chains
      .get(workId)
      ?.map((result) => (result.state === 'merged' ? `merged into ${result.into}` : result.state));
    return steps?.join(', ');
  };
  printJson({
    records: records.map((record) => ({
      display: addPreviews(record, chains, []).display,
      isListed: record.query.listed,
      collections: Object.keys(record.displays),
      links: record.source.links.map((link) => ({
        url: link.url,
        where: describePlace(link),
        workId: link.id,
        result: describeLookup(link.id),
      })),
    })),
  });
  if (errors.size > 0) process.exitCode = 1;
}
