// Writes openapi/openapi.json from the route schemas. With --check, fails if it is out of date.
import { rmSync } from 'node:fs';
import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createApi } from '../apps/api/api.ts';
import { openBackend } from '../libs/backend.ts';
import { readSettings } from '../libs/config/settings.ts';
import { createLog } from '../libs/telemetry/log.ts';
import { WELLCOME } from '../libs/presets/wellcome/index.ts';

const FILE = new URL('../openapi/openapi.json', import.meta.url);

const settings = readSettings(
  { DATA_DIR: await mkdtemp(join(tmpdir(), 'content-api-')) },
  WELLCOME,
);
process.on('exit', () => rmSync(settings.dataDir, { recursive: true }));
const log = await createLog(settings);
const backend = await openBackend(settings, log);
const app = await createApi(settings, backend, log);
await app.ready();
const spec = `${JSON.stringify(app.swagger(), null, 2)}\n`;
await backend.close();

if (!process.argv.includes('--check')) {
  await writeFile(FILE, spec);
} else if (spec !== (await readFile(FILE, 'utf8'))) {
  console.error('openapi/openapi.json is out of date. Run `npm run openapi`.');
  process.exitCode = 1;
}
