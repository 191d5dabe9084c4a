import { toWorkLinkRules } from '../../config/index.ts';
import { CATALOGUE } from './catalogue.ts';

/** For the sandbox, `compare` and the package's copy of the browser script. */
export const WORK_LINKS = toWorkLinkRules(CATALOGUE);
