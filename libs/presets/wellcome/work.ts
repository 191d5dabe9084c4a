import type { Addressable, WorkFields } from '../../config/index.ts';

/** The parts of a Catalogue Work that a preview is made from. */
export interface CatalogueWork {
  id: string;
  title?: string;
  type?: string;
  thumbnail?: { url?: string };
  production?: { dates?: { label?: string }[] }[];
  contributors?: { primary?: boolean; agent?: { label?: string } }[];
  workType?: { label?: string };
  availabilities?: { id?: string }[];
}

/** Removes only the tags that the Catalogue uses, since titles also contain text like `<1771-1842>`. */
export function stripTags(title: string): string {
  const paragraphs = title.replace(/<\/?(?:i|b|em|u|sup|sub)>/gi, '').split(/<\/?p>/i);
  if (paragraphs.length === 1) return paragraphs.join('');
  return paragraphs
    .map((paragraph) => paragraph.trim())
    .filter(Boolean)
    .join(' ');
}

export function toLinkedWork(work: CatalogueWork): Addressable['linkedWorks'][number] {
  const optional = (name: keyof WorkFields, value: unknown) =>
    typeof value === 'string' ? { [name]: value } : {};
  return {
    id: work.id,
    ...optional('title', typeof work.title === 'string' && stripTags(work.title)),
    type: work.type ?? 'Work',
    ...optional('thumbnailUrl', work.thumbnail?.url),
    ...optional('date', work.production?.flatMap((event) => event.dates ?? [])[0]?.label),
    ...optional('mainContributor', work.contributors?.find(({ primary }) => primary)?.agent?.label),
    ...optional('workType', work.workType?.label),
    isOnline: (work.availabilities ?? []).some(({ id }) => id === 'online'),
  };
}
