import { PermanentError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { toFields, isFields, toItems, toText, type Fields } from '../prismic/document.ts';

/** A string in a page's own content, and what kind of field held it. */
export interface Fragment {
  kind: 'text' | 'url' | 'credit' | 'work-id';
  value: string;
  /** Field names and positions from the top of the document. */
  path: readonly string[];
  /** For a URL, the words that a reader clicks. */
  words?: string;
  /** The last heading or slice title before it, in the same top-level field. */
  heading?: string;
}

/** A site's exceptions to reading fields by their shape. */
export interface ContentRules {
  /** Top-level fields that describe the page elsewhere, or lead away from it. */
  ignoredFields?: string[];
  /** Text fields that control what a slice shows, and are not shown themselves. */
  settingFields?: string[];
  /** Text fields that may hold Work URLs among other text, as an image's copyright does. */
  creditFields?: string[];
  /** By slice type, the text field that holds a bare Work id. */
  workIdFields?: Record<string, string>;
  /** Matches a character that ends a URL in a credit. */
  urlEndPattern?: RegExp;
}

/** A URL, a date, a colour, or the "yes" of a Select that serves as a tick box. */
const NOT_PROSE = /^(https?:\/\/\S*|\d{4}-\d\d-\d\d\S*|#[\da-fA-F]{6}|yes)$/;

/**
 * Reads a document in page order. It goes by the shape of each field, so a new slice needs no code.
 */
export function readOwnContent(data: Fields, rules: ContentRules): Fragment[] {
  const { ignoredFields = [], settingFields = [], creditFields = [], workIdFields = {} } = rules;
  const fragments: Fragment[] = [];
  const path: string[] = [];
  let size = 0;
  let heading: string | undefined;

  function emit(kind: Fragment['kind'], value: unknown, words?: string): void {
    if (typeof value !== 'string' || !value.trim()) return;
    size += value.length;
    if (size > LIMITS.documentCharacters) {
      throw new PermanentError(`It has over ${LIMITS.documentCharacters} characters of content.`);
    }
    fragments.push({ kind, value, path: [...path], words, heading });
  }

  function visitAt(step: string, value: unknown, sliceType?: unknown): void {
    if (path.push(step) > LIMITS.documentDepth) {
      throw new PermanentError(`Its fields nest over ${LIMITS.documentDepth} levels deep.`);
    }
    if (typeof value === 'string') visitString(step, value, sliceType);
    else if (Array.isArray(value))
      value.forEach((item, n) => visitAt(`#${n + 1}`, item, sliceType));
    else if (isFields(value)) visitObject(value, sliceType);
    path.pop();
  }

  function visitString(name: string, value: string, sliceType: unknown): void {
    if (creditFields.includes(name)) emit('credit', value);
    else if (name === workIdFields[String(sliceType)]) emit('work-id', value);
    else if (name !== 'id' && !settingFields.includes(name) && !NOT_PROSE.test(value))
      emit('text', value);
  }

  function visitObject(fields: Fields, sliceType: unknown): void {
    if (typeof fields.slice_type === 'string') return visitSlice(fields.slice_type, fields);
    if ('link_type' in fields) return visitLink(fields);
    // An array item may be a group row, whose field names are arbitrary and so identify nothing.
    const isArrayItem = path.at(-1)?.startsWith('#');
    if (isArrayItem ? isFields(fields.oembed) : 'embed_url' in fields) return;
    if (isArrayItem ? isImageBlock(fields) : isImage(fields)) return visitImage(fields);
    if (Array.isArray(fields.spans)) return visitBlock(fields);
    // A table's rows and cells also hold a `key` and a `type`, which nobody sees.
    if (path.at(-2) === 'rows' && 'cells' in fields) return visitAt('cells', fields.cells);
    if (path.at(-2) === 'cells' && 'content' in fields) return visitAt('content', fields.content);
    visitFields(fields, sliceType);
  }

  function visitFields(fields: Fields, sliceType?: unknown): void {
    const names = Object.keys(fields);
    // A page shows the credit first, whichever field the model has first.
    if (
      'caption' in fields &&
      (creditFields.some((name) => name in fields) || Object.values(fields).some(isImage))
    ) {
      names.push(...names.splice(names.indexOf('caption'), 1));
    }
    for (const name of names) visitAt(name, fields[name], sliceType);
  }

  function visitSlice(type: string, slice: Fields): void {
    path.push(type);
    const primary = toFields(slice.primary);
    heading = toText(primary.title) ?? heading;
    visitFields(primary, type);
    visitAt('items', slice.items, type);
    // Prismic's oldest slices keep their content here.
    visitAt('value', slice.value, type);
    path.pop();
  }

  function visitLink(link: Fields, words = toText(link.text)): void {
    emit('text', link.text);
    if (link.link_type !== 'Document') emit('url', link.url, words);
  }

  function visitImage(image: Fields): void {
    const credits = [image, ...Object.values(image)].map((crop) => toFields(crop).copyright);
    for (const credit of new Set(credits)) emit('credit', credit);
    visitLink(toFields(image.linkTo));
  }

  function visitBlock(block: Fields): void {
    const text = typeof block.text === 'string' ? block.text : '';
    emit('text', text);
    const startOf = ({ start }: Fields) => (typeof start === 'number' ? start : 0);
    toItems(block.spans)
      .filter((span) => span.type === 'hyperlink')
      .sort((a, b) => startOf(a) - startOf(b))
      .forEach((span) =>
        visitLink(toFields(span.data), text.slice(startOf(span), Number(span.end))),
      );
    if (String(block.type).startsWith('heading')) heading = toText(text) ?? heading;
  }

  for (const [name, value] of Object.entries(data)) {
    heading = undefined;
    if (!ignoredFields.includes(name)) visitAt(name, value);
  }
  return fragments;
}

function isImageBlock({ type, url }: Fields): boolean {
  return type === 'image' && typeof url === 'string';
}

function isImage(value: unknown): boolean {
  return isFields(value) && ('dimensions' in value || ('copyright' in value && 'url' in value));
}
