import { html } from 'ghtml';
import { toLinkedWork, type CatalogueWork } from '../../../libs/presets/wellcome/work.ts';
import { isVisible, type Content, type SandboxWork } from '../content.ts';
import { renderDetails, renderIntro, renderNotice, renderTiles, type Page } from './layout.ts';
import { workPath } from './links.ts';
import { renderImage } from './pictures.ts';
import { renderChangeForms } from './work-changes.ts';

// A sample directory may hold thousands.
const MAX_WORKS_LISTED = 120;

function listWorks(content: Content): CatalogueWork[] {
  return content.works.values().filter(isVisible).take(MAX_WORKS_LISTED).toArray();
}

export function renderCollectionPage(content: Content): Page {
  const tiles = listWorks(content)
    .map(toLinkedWork)
    .map(({ id, thumbnailUrl, workType, title, date }) => ({
      href: workPath(id),
      imageUrl: thumbnailUrl,
      kicker: workType,
      title,
      text: date,
    }));
  const title = 'The collection';
  const intro = renderIntro(title, 'Open a Work to see the pages that cite it, or to change it.');
  return { title, main: intro + renderTiles('works', tiles) };
}

export function renderWorkPage(work: SandboxWork, content: Content, notice?: string): Page {
  const banner = notice ? renderNotice(notice) : '';
  const relatedPages = html`<related-pages
    work-id="${work.id}"
    page-url="/pages/{id}/{highlightTourType}"
    cache="no-cache"
  ></related-pages>`;

  if (!isVisible(work)) {
    const title = 'This Work has been deleted';
    const intro = renderIntro(title, 'Pages that link to it keep their link and lose its preview.');
    return { status: 410, title, main: banner + intro + relatedPages };
  }
  const others = listWorks(content).filter(({ id }) => id !== work.id);
  return {
    title: work.title || 'Untitled',
    main: banner + renderRecord(work) + relatedPages + renderChangeForms(work, others),
  };
}

function renderRecord(work: CatalogueWork): string {
  const { id, title, thumbnailUrl, workType, mainContributor, date, isOnline } = toLinkedWork(work);
  const details = renderDetails({
    Contributor: mainContributor,
    Date: date,
    'Where to find it': isOnline ? 'Online' : 'In the library',
    Identifier: id,
  });
  return html`<article class="record">
    <div class="picture">!${renderImage(thumbnailUrl)}</div>
    <div>
      <p class="kicker">${workType}</p>
      <h1>${title || 'Untitled'}</h1>
      !${details}
    </div>
  </article>`;
}
