import { defineConfig } from '../../config/index.ts';
import { ARTICLES } from './articles/articles.ts';
import { CATALOGUE } from './catalogue.ts';
import { CONTENT_TYPES } from './content-types.ts';
import { EVENTS } from './events/events.ts';
import { TIME_ZONE } from './london.ts';
import { VENUES } from './venues/venues.ts';

/** Wellcome Collection's configuration, which applies when there is no configuration file. */
export const WELLCOME = defineConfig({
  contentTypes: Object.fromEntries(CONTENT_TYPES),
  catalogue: CATALOGUE,
  contentRules: {
    ignoredFields: ['promo', 'onward_journeys', 'metadataDescription'],
    settingFields: ['concept_id', 'iframeSrc', 'link', 'playbackRate', 'query'],
    creditFields: ['tasl'],
    workIdFields: { archiveCardList: 'id' },
    urlEndPattern: /[^\w/?#%&-](?<=\/works\/[a-z0-9]{8}.)/,
  },
  collections: [ARTICLES, EVENTS, VENUES],
  timeZone: TIME_ZONE,
});
