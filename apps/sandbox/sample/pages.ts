import type { PrismicDocument } from '../../../libs/prismic/document.ts';
import { contributors, heading, prismicDocument, promo, slice, textSlice } from './fields.ts';
import { plate } from './images.ts';
import { BYLINE_IDS, FORMAT_LINKS } from './linked-documents.ts';
import { WORK_IDS, WORK_URLS as url } from './works.ts';

export function pages(origin: string): PrismicDocument[] {
  return [
    // A page with no Work links.
    prismicDocument({
      id: 'YvT2cxAAACEAv7Us',
      type: 'pages',
      uid: 'visit-us',
      tags: ['visit-us'],
      published: '2022-08-11T09:00:00Z',
      data: {
        title: heading('Visit us'),
        promo: promo(
          'Opening times, directions and access. Entry is free.',
          plate(origin, 'streets', 'finding-us'),
        ),
        body: [
          textSlice(`
            ## Opening times

            The galleries are open from Tuesday to Sunday, and the library from Monday to Saturday.
            The Opening times page has each day’s hours. You do not need a ticket.

            ## Access

            Lifts reach every floor. Wheelchairs and folding stools can be borrowed at the desk,
            and assistance dogs are welcome. Lockers and the café are on the ground floor.`),
        ],
      },
    }),
    prismicDocument({
      id: 'YvT4fBAAACMAa5Rv',
      type: 'pages',
      uid: 'archives-and-manuscripts',
      tags: ['collections'],
      published: '2022-08-11T09:40:00Z',
      data: {
        title: heading('Archives and manuscripts'),
        promo: promo(
          'Letters, diaries and casebooks, open to anyone who is curious.',
          plate(origin, 'title', 'letters-and-diaries'),
        ),
        body: [
          textSlice(`
            Our archives hold what never reached print: first drafts, second thoughts and the
            daily records of people who cared for others.`),
          slice('archiveCardList', {
            title: 'Places to start',
            items: [
              {
                id: WORK_IDS.nursingPapers,
                label: 'District nursing',
                archive_description: 'Home visits, made by bicycle and written up at night.',
                is_organisation: true,
              },
              {
                id: WORK_IDS.recipes,
                label: 'A family’s remedies',
                archive_description: 'One volume, added to over several generations.',
                is_organisation: false,
              },
            ],
          }),
        ],
      },
    }),
    prismicDocument({
      id: 'YvT6hRAAACAAh9St',
      type: 'pages',
      uid: 'history-of-the-library',
      tags: ['about-us'],
      published: '2022-08-12T13:15:00Z',
      data: {
        title: heading('History of the library'),
        contributors: contributors(BYLINE_IDS.rareBooks),
        promo: promo(
          'How a private hoard of medical books became a public reading room.',
          plate(origin, 'title', 'the-library'),
        ),
        body: [
          // The second link has the form of a Work link but holds no Work id.
          textSlice(`
            The library began with a few shelves of anatomy, among them [our oldest atlas of the
            body](${url.fabrica}). Its [first printed
            catalogue](https://wellcomecollection.org/works/first-catalogue) listed the books by
            size, which suited the shelves better than the readers.`),
        ],
      },
    }),
    prismicDocument({
      id: 'ZfG3sxAAACQAg2Hd',
      type: 'guides',
      uid: 'handling-rare-books',
      published: '2024-03-13T10:25:14Z',
      data: {
        title: heading('Handling rare books'),
        format: FORMAT_LINKS.howTo,
        promo: promo(
          'Clean hands, no gloves, and other ways to be kind to old paper.',
          plate(origin, 'title', 'handle-with-care'),
        ),
        body: [
          textSlice(`
            Leave the white gloves to television: they make fingers clumsy. Wash and dry your
            hands, rest the spine on foam wedges and take notes in pencil.

            Ask us to help with folding plates, like those in [Micrographia](${url.micrographia}),
            and with anything as heavy as [the Fabrica](${url.fabrica}).`),
        ],
      },
    }),
    prismicDocument({
      id: 'ZfG5vBAAACIAg8Fm',
      type: 'guides',
      uid: 'tracing-a-nurse-in-your-family',
      published: '2024-03-14T15:50:46Z',
      data: {
        title: heading('Tracing a nurse in your family'),
        format: FORMAT_LINKS.howTo,
        promo: promo(
          'Where to look for registers, badges and training records.',
          plate(origin, 'neurons', 'family-tree'),
        ),
        body: [
          textSlice(`
            State registration began after an Act of 1919, so for earlier ancestors start with the
            hospital where they trained. If they worked in people’s homes, try our [district
            nursing papers](${url.nursingPapers}). Records that name patients may be closed for a
            hundred years.`),
        ],
      },
    }),
  ];
}
