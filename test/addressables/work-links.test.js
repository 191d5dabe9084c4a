import t from 'tap';
import {
  image,
  imageSlice,
  prismicDocument,
  promo,
  richText,
  slice,
  textSlice,
  webLink,
  workUrl,
} from '#apps/sandbox/sample/fields';
import { readOwnContent } from '#libs/addressables/own-content';
import { listWorkIds } from '#libs/addressables/page-links';
import { parseWorkLink, replaceHosts, replaceWorkId } from '#libs/works/work-link';
import { DEFAULT_SITE } from '#apps/sandbox/site';
import { WORK_LINKS } from '#libs/presets/wellcome/work-links';
import { buildTestRecords, workId } from '../support/content.js';

const linksIn = (data, type = 'pages') =>
  buildTestRecords(prismicDocument({ id: 'doc', type, data })).flatMap(
    ({ source }) => source.links,
  );
const idsIn = (data, type) => listWorkIds(linksIn(data, type));
const safelink = (url) =>
  `https://eur01.safelinks.protection.outlook.com/?url=${encodeURIComponent(url)}&data=05`;
const googleLink = (url) => `https://www.google.com/url?q=${encodeURIComponent(url)}&sa=D&usg=x`;
const credited = (copyright) => image({ url: 'https://images.example/a.jpg', copyright });
const MUSEUM_LINKS = replaceHosts(WORK_LINKS, ['museum.example']);
const ID = 'a2239muq';

t.test('each form of a Work link counts', async (t) => {
  for (const url of [
    'https://wellcomecollection.org/works/a2239muq',
    'http://wellcomecollection.org/works/a2239muq',
    ...['www', 'works', 'content', 'preview'].map(
      (sub) => `https://${sub}.wellcomecollection.org/works/a2239muq`,
    ),
    'HTTPS://WellcomeCollection.ORG/Works/A2239MUQ',
    '  https://wellcomecollection.org/works/a2239muq \n',
    'https://wellcomecollection.org/works/a2239muq%20',
    ...['/', '/items', '/items?canvas=3', '/images?id=zzzzzzzz', '?query=x', '#top'].map(
      (end) => workUrl(ID) + end,
    ),
    'wellcomecollection.org/works/a2239muq',
    'www.wellcomecollection.org/works/a2239muq/items',
    '//wellcomecollection.org/works/a2239muq',
    '/works/a2239muq',
    'https:///works/a2239muq',
    safelink(workUrl(ID)),
    safelink(safelink(`${workUrl(ID)}/items`)),
    googleLink(workUrl(ID)),
    safelink(googleLink(workUrl(ID))),
    `https://www.google.com/url?q=${workUrl(ID)}&sa=D`,
    `https://www.google.com/url?sa=t&q=&url=${workUrl(ID)}`,
    `${workUrl(ID)}\u200b`,
    `${workUrl(ID)}%E2%80%8B`,
    `\u200e${workUrl(ID)}\u2060/items`,
  ]) {
    t.strictSame(parseWorkLink(url, WORK_LINKS), { id: ID }, url);
  }
});

t.test('replaceWorkId keeps the suffix of a link and drops its wrappers', async (t) => {
  const replace = (text) => replaceWorkId(text, 'b2345678', WORK_LINKS);
  t.equal(replace(googleLink(`${workUrl(ID)}/items?page=2`)), workUrl('b2345678/items?page=2'));
  t.equal(replace(`${workUrl(ID)}%E2%80%8B`), workUrl('b2345678'));
  t.equal(replace(` ${ID}\u200b`), 'b2345678');
});

t.test('a group row keeps its text and links whatever its fields are named', async (t) => {
  const names = ['dimensions', 'copyright', 'url', 'embed_url', 'oembed'];
  const row = {
    ...Object.fromEntries(names.map((name) => [name, `sample${name.replace('_', '')}`])),
    description: richText(`A [walnut cabinet](${workUrl(ID)}).`),
  };
  for (const data of [{ objects: [row] }, { body: [slice('objects', {}, [row])] }]) {
    t.strictSame(idsIn(data), [ID]);
    const texts = readOwnContent(data, DEFAULT_SITE.contentRules).map(({ value }) => value);
    t.ok(texts.includes('sampledimensions') && texts.includes('A walnut cabinet.'));
  }
});

t.test('other links do not count', async (t) => {
  for (const url of [
    'https://wellcomecollection.org/works?query=a2239muq',
    'https://wellcomecollection.org/works/',
    'https://wellcomecollection.org/search/works/a2239muq',
    'https://notwellcomecollection.org/works/a2239muq',
    'https://wellcomecollection.org.example.com/works/a2239muq',
    'https://wellcomecollection.org@example.com/works/a2239muq',
    'https://example.com/?next=https://wellcomecollection.org/works/a2239muq',
    `https://safelinks.protection.outlook.com.example.com/?url=${workUrl(ID)}`,
    safelink('https://example.com/works/a2239muq'),
    googleLink('https://example.com/works/a2239muq'),
    `https://www.google.com/search?q=${workUrl(ID)}`,
    `https://www.google.com.example.com/url?q=${workUrl(ID)}`,
    'ftp://wellcomecollection.org/works/a2239muq',
    'mailto:works@wellcomecollection.org',
    'https://[/works/a2239muq',
    '',
  ]) {
    t.equal(parseWorkLink(url, WORK_LINKS), undefined, url);
  }
  t.strictSame(parseWorkLink('https://www.museum.example/works/a2239muq', MUSEUM_LINKS), {
    id: ID,
  });
  t.equal(parseWorkLink(workUrl(ID), MUSEUM_LINKS), undefined);
});

t.test('a link into /works/ without a valid id is kept for the report', async (t) => {
  const urls = ['a2239mu', 'a2239muqq', 'a2239muq.', 'a2239-uq'].map(workUrl);
  const links = linksIn({ body: urls.map((url) => textSlice(`[x](${url})`)) });
  t.strictSame(
    links,
    urls.map((url, n) => ({ url, where: `body #${n + 1} > text > text #1`, words: 'x' })),
  );
});

t.test('a link keeps its words and the heading before it', async (t) => {
  const url = workUrl(ID);
  const links = linksIn({
    title: richText('The page’s title', 'heading1'),
    body: [
      textSlice(`🦴 See [the first plate](${url}).\n\n## Bones\n\nAnd [the second](${url}).`),
      imageSlice(credited(`A skull | Anon | | ${url} | CC-BY`)),
      imageSlice(credited(url)),
      slice('tagList', { title: 'More' }, [{ link: { ...webLink(url), text: 'Skulls' } }]),
      textSlice(`[${'a'.repeat(99)}🦴🦴](${url})`),
    ],
    introText: richText(`[Elsewhere](${url})`),
  });
  t.strictSame(
    links.map(({ words, heading }) => [words, heading]),
    [
      ['the first plate', undefined],
      ['the second', 'Bones'],
      ['A skull', 'Bones'],
      [undefined, 'Bones'],
      ['Skulls', 'More'],
      [`${'a'.repeat(99)}…`, 'More'],
      ['Elsewhere', undefined],
    ],
  );
});

t.test('each tour cites what its own page shows', async (t) => {
  const [audio, bsl, both] = [1, 2, 3].map(workId);
  const stop = {
    image: credited(workUrl(both)),
    transcript: richText(`[x](${workUrl(audio)})`),
    subtitles: richText(`[x](${workUrl(bsl)})`),
  };
  const data = { slices: [slice('guide_stop', stop)] };
  const tours = buildTestRecords(
    prismicDocument({ id: 'doc', type: 'exhibition-highlight-tours', data }),
  );
  t.strictSame(
    tours.map(({ source }) => listWorkIds(source.links)),
    [
      [both, audio],
      [both, bsl],
    ],
  );
});

t.test('a URL in a credit counts, whatever touches it', async (t) => {
  const url = workUrl(ID);
  for (const credit of [
    `Title | Author | Source | ${url} | CC-BY | |`,
    `Title|Author|Source|${url}|CC-BY`,
    `From ${url}.`,
    `A plate (${url}), 1900`,
    `Source:${url};`,
    `‘${url}’`,
    ...['—CC BY', '。', '.Public domain', '’s', ')/CC BY'].map((rest) => url + rest),
    ...['Source', '"Crédit', 'CC-BY'].map((label) => `${label}:wellcomecollection.org/works/${ID}`),
    'wellcomecollection.org:443/works/a2239muq',
    'https://wellcomecollection.org:443/works/a2239muq',
    'Title | | | wellcomecollection.org/works/a2239muq, | ',
    'Title | | | /works/a2239muq | ',
    `Title | | | ${safelink(url)} | `,
    `Title | | | https://www.google.com/url?q=${url}&sa=D | `,
    `Title | | | ${url}\u200b | `,
  ]) {
    t.strictSame(idsIn({ body: [imageSlice(credited(credit))] }), [ID], credit);
  }
});

t.test('content that is not the page’s own links does not count', async (t) => {
  const url = workUrl(ID);
  const linked = richText(`[x](${url})`);
  const cases = {
    'a linked document’s data': {
      series: [{ series: { link_type: 'Document', id: 'x', data: { description: linked } } }],
    },
    promo: { promo: promo(`[x](${url})`, credited(url)) },
    onward_journeys: {
      onward_journeys: [
        slice('portraitVideoList', {}, [{ poster_image: credited(url), transcript: linked }]),
      ],
    },
    metadataDescription: { metadataDescription: linked },
    'a credit for another site': {
      body: [imageSlice(credited(`https://example.org/a(b)/works/${ID}`))],
    },
    'a file’s path': { body: [imageSlice(credited(`C:/works/${ID}`))] },
    'alt text': { body: [imageSlice(image({ url, alt: url }))] },
    'embed HTML': {
      body: [slice('embed', { embed: { embed_url: url, html: `<a href="${url}">` } })],
    },
    'an embed in rich text': {
      introText: [{ type: 'embed', oembed: { embed_url: url, html: url } }],
    },
    'a URL typed in prose': { body: [textSlice(`See ${url}`)] },
    'a URL in a plain text field': { body: [slice('iframe', { iframeSrc: url })] },
    'an id in another slice': {
      body: [slice('themeCardsList', { items: [{ id: ID, concept_id: ID }] })],
    },
  };
  for (const [name, data] of Object.entries(cases)) t.strictSame(linksIn(data), [], name);
});

t.test('order is first appearance, with a credit before its caption', async (t) => {
  const [a, b, c, d, e, f] = [1, 2, 3, 4, 5, 6].map(workId);
  const caption = (id) => richText(`[x](${workUrl(id)})`);
  const [block] = richText(`[x](${workUrl(a)}) [y](${workUrl(b)})`);
  const body = [
    slice('text', { text: [{ ...block, spans: block.spans.toReversed() }] }),
    slice('editorialImage', { caption: caption(d), image: credited(workUrl(c)) }),
    slice('gifVideo', { caption: caption(f), tasl: `A | B | C | ${workUrl(e)}` }),
    textSlice(`[again](${workUrl(a)})`),
  ];
  t.strictSame(idsIn({ body }), [a, b, c, d, e, f]);
});

// Every field of the content model that can hold a link. `rich` allows hyperlinks.
const rich = (id) => richText(`A [link](${workUrl(id)}).`);
const link = (id) => webLink(workUrl(id));
const picture = (id) => credited(`Title | Author | Source | ${workUrl(id)} | CC-BY`);
const media = (id) => ({ link_type: 'Media', url: workUrl(id) });
const tasl = (id) => `Title | Author | Source | ${workUrl(id)} | CC-BY`;
const richImage = (id) => [{ type: 'image', ...picture(id) }];
const richImageLink = (id) => [{ type: 'image', ...credited(null), linkTo: link(id) }];
const bareId = (id) => ` ${id.toUpperCase()} `;
const byline = { 'contributors[].description': rich };

const TYPE_FIELDS = {
  articles: byline,
  webcomics: { ...byline, image: picture },
  books: {
    ...byline,
    subtitle: rich,
    orderLink: link,
    'reviews[].text': rich,
    'reviews[].citation': rich,
  },
  events: {
    ...byline,
    'interpretations[].extraInformation': rich,
    thirdPartyBookingUrl: link,
    bookingInformation: rich,
    onlineThirdPartyBookingUrl: link,
    onlineBookingInformation: rich,
  },
  exhibitions: {
    ...byline,
    statusOverride: rich,
    'interpretations[].extraInformation': rich,
    'accessResourcesPdfs[].linkText': rich,
    'accessResourcesPdfs[].documentLink': media,
    accessResourcesText: rich,
  },
  'exhibition-texts': { intro_text: rich },
  'exhibition-highlight-tours': { intro_text: rich },
  pages: { ...byline, introText: rich },
  projects: byline,
};

const SLICE_FIELDS = [
  ['archiveCardList', { 'primary.items[].id': bareId }],
  ['audioPlayer', { 'primary.audio': media }],
  ['editorialImage', { 'primary.image': picture, 'primary.caption': rich }],
  ['editorialImageGallery', { 'items[].image': picture, 'items[].caption': rich }],
  ['embed', { 'primary.caption': rich }],
  [
    'fullWidthBanner',
    { 'primary.image': picture, 'primary.button': link, 'primary.support_text': rich },
  ],
  ['fullWidthBanner', { 'primary.first_link': link, 'primary.second_link': link }],
  ['gifVideo', { 'primary.caption': rich, 'primary.tasl': tasl, 'primary.video': media }],
  ['guide_section_heading', { 'primary.text': rich }],
  [
    'guide_stop',
    { 'primary.transcript': rich, 'primary.subtitles': rich, 'primary.image': picture },
  ],
  ['guide_stop', { 'primary.audio_with_description': media }],
  [
    'guide_text_item',
    { 'primary.tombstone': rich, 'primary.caption': rich, 'primary.additional_notes': rich },
  ],
  ['iframe', { 'primary.previewImage': picture }],
  ['infoBlock', { 'primary.text': rich }],
  ['portraitVideoList', { 'items[].poster_image': picture }],
  ['quote', { 'primary.text': rich, 'primary.citation': rich }],
  ['standfirst', { 'primary.text': rich }],
  ['tagList', { 'items[].link': link }],
  ['text', { 'primary.text': rich }],
  ['text', { 'primary.text': richImage }],
  ['text', { 'primary.text': richImageLink }],
  ['textAndIcons', { 'primary.text': rich, 'items[].icon': picture }],
  ['textAndImage', { 'primary.text': rich, 'primary.image': picture }],
  ['titledTextList', { 'items[].text': rich, 'items[].link': link }],
  ['aSliceNotYetInvented', { 'primary.rows[].cells[].content': rich }],
];

function plant(path, value) {
  return path
    .split('.')
    .reduceRight(
      (inner, step) => (step.endsWith('[]') ? { [step.slice(0, -2)]: [inner] } : { [step]: inner }),
      value,
    );
}

t.test('a link is found in every field of the content model that can hold one', async (t) => {
  for (const [type, fields] of Object.entries(TYPE_FIELDS)) {
    for (const [path, fill] of Object.entries(fields)) {
      t.strictSame(idsIn(plant(path, fill(ID)), type), [ID], `${type}.${path}`);
    }
  }
  const zones = [
    ...[
      'articles',
      'webcomics',
      'books',
      'events',
      'exhibitions',
      'pages',
      'projects',
      'guides',
      'seasons',
      'visual-stories',
    ].map((type) => [type, 'body']),
    ['exhibition-texts', 'slices'],
    ['exhibition-highlight-tours', 'slices'],
  ];
  for (const [sliceType, fields] of SLICE_FIELDS) {
    for (const [path, fill] of Object.entries(fields)) {
      const planted = { ...slice(sliceType, {}), ...plant(path, fill(ID)) };
      const found = zones.map(([type, zone]) => idsIn({ [zone]: [planted] }, type));
      t.strictSame(
        found,
        zones.map(() => [ID]),
        `${sliceType}.${path}`,
      );
    }
  }
});
