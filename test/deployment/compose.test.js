import { readFileSync } from 'node:fs';
import t from 'tap';
import { SETTING_NAMES } from '#libs/config/settings';

t.test('docker-compose.yml passes every setting to the API and the workers', async (t) => {
  const compose = readFileSync(new URL('../../docker-compose.yml', import.meta.url), 'utf8');
  const [sharedService] = compose.split('\nservices:');
  const missingNames = SETTING_NAMES.filter((name) => !sharedService.includes(`\n    ${name}:`));
  t.strictSame(missingNames, []);
});
