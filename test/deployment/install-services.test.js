import { readFile, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import t from 'tap';
import { installServices } from '#scripts/install-services';
import { temporaryDirectory } from '../support/services.js';

t.test('concurrent calls of installServices run the installer once', async (t) => {
  const directory = await temporaryDirectory(t);
  const callLog = join(directory, 'calls');
  const installer = `#!/bin/sh\necho "$1" >> "${callLog}"\nsleep 0.3\n`;
  await writeFile(join(directory, 'micromamba'), installer, { mode: 0o755 });
  process.env.PATH = directory + delimiter + process.env.PATH;

  const prefix = join(directory, 'services');
  await Promise.all([installServices(prefix), installServices(prefix), installServices(prefix)]);
  t.equal(await readFile(callLog, 'utf8'), 'create\n');
});
