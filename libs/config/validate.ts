import { attempt } from 'es-toolkit';
import { VARIANT_NAMES, type VariantName } from '../addressables/keys.ts';
import { toFields, isFields } from '../prismic/document.ts';

/** Returns one line for each problem in `value`, which is at the key `path`. */
type Rule = (value: unknown, path: string) => string[];

const expectValue =
  (description: string, isValid: (value: unknown) => unknown): Rule =>
  (value, path) =>
    isValid(value) ? [] : [`${path} must be ${description}.`];
const allowUndefined =
  (rule: Rule): Rule =>
  (value, path) =>
    value === undefined ? [] : rule(value, path);
const joinPath = (path: string, key: string) => (path ? `${path}.${key}` : key);

function expectObject(required: Record<string, Rule>, optional: Record<string, Rule> = {}): Rule {
  const rules = new Map([
    ...Object.entries(required),
    ...Object.entries(optional).map(([key, rule]) => [key, allowUndefined(rule)] as const),
  ]);
  return (value, path) => {
    if (!isFields(value)) return [`${path || 'The default export'} must be an object.`];
    const unknownKeys = Object.keys(value).filter((key) => !rules.has(key));
    return [
      ...[...rules].flatMap(([key, rule]) => rule(value[key], joinPath(path, key))),
      ...unknownKeys.map(
        (key) =>
          `${joinPath(path, key)} is not a known key. Expected one of: ${[...rules.keys()].join(', ')}.`,
      ),
    ];
  };
}

function expectRecord(rule: Rule, minCount = 0): Rule {
  return (value, path) => {
    const entries = Object.entries(toFields(value));
    if (!isFields(value) || entries.length < minCount)
      return [`${path} must be an object${minCount > 0 ? ' with at least one key' : ''}.`];
    return entries.flatMap(([key, item]) => rule(item, joinPath(path, key)));
  };
}

function expectArray(rule: Rule): Rule {
  return (value, path) =>
    Array.isArray(value)
      ? value.flatMap((item, index) => rule(item, `${path}[${index}]`))
      : [`${path} must be an array.`];
}

const text = expectValue(
  'a non-empty string',
  (value) => typeof value === 'string' && value.trim(),
);
const texts = expectArray(text);
const boolean = expectValue('true or false', (value) => typeof value === 'boolean');
const callback = expectValue('a function', (value) => typeof value === 'function');
const regExp = expectValue('a regular expression', (value) => value instanceof RegExp);
const object = expectValue('an object', isFields);
const positiveInteger = expectValue(
  'a whole number of at least 1',
  (value) => Number.isInteger(value) && Number(value) > 0,
);
const selector = expectValue('a field name or a function', (value) =>
  ['string', 'function'].includes(typeof value),
);
const isHttpUrl = (value: unknown) =>
  typeof value === 'string' && /^https?:\/\//.test(value) && URL.canParse(value);
const workUrl = expectValue(
  'an http or https URL with one {id} in its path or query, such as https://museum.example/objects/{id}',
  (value) => isHttpUrl(value) && /^https?:\/\/[^/{]+\/[^{#]*\{id\}[^{]*$/.test(String(value)),
);
const timeZone = expectValue(
  'an IANA time zone, such as America/Chicago',
  (value) => typeof value === 'string' && !attempt(() => Temporal.Now.plainDateISO(value))[0],
);

const contentType = expectObject(
  { label: text },
  {
    title: selector,
    description: selector,
    image: selector,
    publicationDate: selector,
    getContributors: callback,
    linkedFields: texts,
    formatType: text,
    defaultFormat: text,
    fetchWhole: texts,
    alsoAnswersTo: text,
    variants: expectArray(
      expectObject({
        name: expectValue(VARIANT_NAMES.join(' or '), (value) =>
          VARIANT_NAMES.includes(value as VariantName),
        ),
        ownField: text,
      }),
    ),
    fieldNames: texts,
    display: callback,
  },
);

const catalogue = expectObject(
  {
    workUrl: (value, path) =>
      (Array.isArray(value) && value.length > 0 ? expectArray(workUrl) : workUrl)(value, path),
    fetchWorks: callback,
  },
  {
    workIdPattern: regExp,
    workIdDescription: text,
    lowerCaseIds: boolean,
    exampleWorkId: text,
    apiUrl: expectValue('an http or https URL', isHttpUrl),
    batchSize: positiveInteger,
    requestsPerMinute: positiveInteger,
    checkAvailability: callback,
    hasLiveWork: callback,
  },
);

const collection = expectObject(
  {
    name: expectValue(
      'lower-case letters, digits and hyphens, and not all, preview, docs or management',
      (value) =>
        typeof value === 'string' &&
        /^(?!(all|preview|docs|management)$)[a-z][a-z0-9-]*$/.test(value),
    ),
    schema: expectValue(
      'a JSON schema with a title',
      (value) => typeof toFields(value).title === 'string',
    ),
    summary: text,
    description: text,
    content: expectObject(
      { prismicTypes: texts, toEntry: callback, fields: object },
      { linkedFields: texts, fetchWhole: texts, wholeTypes: texts, listsDelisted: boolean },
    ),
    filters: object,
    defaultSorts: callback,
  },
  {
    byId: object,
    isWhole: boolean,
    dependsOnTime: boolean,
    facets: object,
    sorts: object,
    complete: callback,
  },
);

const config = expectObject(
  { contentTypes: expectRecord(contentType, 1), catalogue },
  {
    contentRules: expectObject(
      {},
      {
        ignoredFields: texts,
        settingFields: texts,
        creditFields: texts,
        workIdFields: expectRecord(text),
        urlEndPattern: regExp,
      },
    ),
    collections: expectArray(collection),
    timeZone,
    translations: expectRecord(expectRecord(text)),
  },
);

/** Returns one line for each invalid key. JSON Schema cannot describe functions or regular expressions. */
export function findConfigProblems(value: unknown): string[] {
  return config(value, '');
}
