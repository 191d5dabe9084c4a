import { getLondonDay } from '../../../libs/presets/wellcome/london.ts';
import type { SampleContent } from '../content.ts';
import { anatomyStories } from './anatomy-stories.ts';
import { careStories } from './care-stories.ts';
import { exhibitions } from './exhibitions.ts';
import { linkedDocuments } from './linked-documents.ts';
import { pages } from './pages.ts';
import { pictureStories } from './picture-stories.ts';
import { programme } from './programme.ts';
import { venues } from './venues.ts';
import { whatsOn } from './whats-on.ts';
import { sampleWorks } from './works.ts';

/** A small museum site with every Addressable type. Its pictures load from `origin`. */
export function sampleContent(origin: string): SampleContent {
  const sections = [anatomyStories, careStories, pictureStories, exhibitions, programme, pages];
  const today = getLondonDay(Date.now());
  return {
    documents: [
      ...sections.flatMap((section) => section(origin)),
      ...whatsOn(origin, today),
      ...venues(today),
      ...linkedDocuments(),
    ],
    works: sampleWorks(origin),
  };
}
