import { resolveSite } from '../../libs/config/site.ts';
import { WELLCOME } from '../../libs/presets/wellcome/index.ts';

/** The sandbox's content has the types and the Work links of the default configuration. */
export const DEFAULT_SITE = resolveSite(WELLCOME);
