// A string, so that tsc carries it into dist with the code.
export const STYLESHEET = `
:root {
  --paper: #faf7f0; --mount: #ede7d9; --ink: #211d18; --muted: #5d564b; --rule: #d8d0bf;
  --accent: #8a2b1d;
  --serif: 'Iowan Old Style', 'Palatino Linotype', Palatino, Georgia, 'Liberation Serif', serif;
  --sans: 'Helvetica Neue', Arial, 'Liberation Sans', sans-serif;
  --margin: max(1rem, 50vw - 34rem);

  --linked-works-accent: #1d5c52;
  --linked-works-border: var(--rule);
  --linked-works-color: var(--ink);
  --linked-works-muted: var(--muted);
  --linked-works-frame: var(--mount);
  --linked-works-radius: 2px;
  --linked-works-font: 0.875rem/1.4 var(--sans);
  --linked-works-heading-font: 400 1.9rem/1.2 var(--serif);
  --linked-works-space-above: 3rem;
}

* { box-sizing: border-box; }
body {
  display: flex; flex-direction: column; min-height: 100vh; margin: 0;
  background: var(--paper); color: var(--ink); font: 1rem/1.5 var(--sans); overflow-wrap: anywhere;
}
main { container-type: inline-size; flex: 1; padding: 0 var(--margin) 4rem; }
linked-works { display: block; }
h1, h2, h3, h4, h5, h6 { margin: 0; font-family: var(--serif); font-weight: 400; line-height: 1.15; }
h1 { font-size: clamp(2.1rem, 5.5vw, 3.6rem); letter-spacing: -0.015em; }
a { color: inherit; text-decoration-color: var(--accent); text-underline-offset: 0.18em; }
a:hover { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
img { display: block; max-width: 100%; }
p:empty { display: none; }

.masthead, footer { padding: 1.1rem var(--margin); background: var(--ink); color: var(--paper); }
.masthead { display: flex; flex-wrap: wrap; gap: 0.5rem 2rem; align-items: baseline; justify-content: space-between; }
.masthead nav { display: flex; flex-wrap: wrap; gap: 0 clamp(1rem, 4vw, 1.5rem); font-size: 0.95rem; }
.masthead a { text-decoration: none; outline-color: var(--paper); }
.masthead a:hover { color: inherit; text-decoration: underline; }
.brand { font: 1.5rem/1.2 var(--serif); }
footer { font-size: 0.875rem; }

.kicker { margin: 0 0 0.5rem; color: var(--accent); font-size: 0.75rem; font-weight: 700; letter-spacing: 0.09em; text-transform: uppercase; }
.intro { padding: clamp(2rem, 6vw, 4rem) 0 1.5rem; }
.intro p { max-width: 40rem; margin: 1rem 0 0; color: var(--muted); font: 1.3rem/1.45 var(--serif); }
.notice { margin: 2rem 0 0; padding: 0.9rem 1.1rem; border-left: 4px solid var(--linked-works-accent); background: #fff; }
.preview-bar {
  display: flex; flex-wrap: wrap; gap: 0.5rem 2rem; align-items: center; justify-content: space-between;
  margin: 0 calc(-1 * var(--margin)); padding: 0.6rem var(--margin); background: #f6dd9b;
}
linked-works::part(problems) { max-width: 42rem; margin: 2rem auto 0; }
.preview-bar p { margin: 0; font-weight: 700; }
.choice { display: flex; flex-wrap: wrap; gap: 1rem 2rem; align-items: center; }
.when { margin: 0.4rem 0 0; font-size: 0.925rem; font-weight: 700; }
.count { margin: 2.5rem 0 0; padding-top: 0.75rem; border-top: 1px solid var(--ink); color: var(--muted); font-size: 0.875rem; }
.skip-link, .filters-link { display: inline-block; margin-top: 1rem; }
.filters-link + :is(.count, .notice) { margin-top: 1rem; }
.schedule li { margin-bottom: 0.75rem; }
.paging { display: flex; flex-wrap: wrap; gap: 0.5rem 2rem; justify-content: center; margin-top: 3rem; }

.search { max-width: 40rem; }
label { display: block; margin-bottom: 0.35rem; font-size: 0.875rem; font-weight: 700; }
.control { display: flex; flex-wrap: wrap; gap: 0.5rem; }
input, select, button { max-width: 100%; min-height: 2.75rem; padding: 0 0.8rem; border: 1px solid var(--muted); border-radius: 2px; font: inherit; }
input, select { flex: 1 1 10rem; width: 0; background: #fff; color: inherit; text-overflow: ellipsis; }
button { flex: none; padding: 0 1.25rem; border-color: var(--ink); background: var(--ink); color: #fff; cursor: pointer; }
button:hover { border-color: var(--accent); background: var(--accent); color: #fff; }
.danger { border-color: var(--accent); background: none; color: var(--accent); }

.filtered { display: grid; gap: 0 3rem; align-items: start; }
.filters h2 { margin: 1.5rem 0 0.5rem; font: 700 0.875rem/1.5 var(--sans); }
.filters ul { display: flex; flex-wrap: wrap; gap: 0.4rem; margin: 0; padding: 0; list-style: none; }
.filters li a { display: block; padding: 0.35rem 0.7rem; border: 1px solid var(--rule); background: #fff; font-size: 0.875rem; text-decoration: none; }
.filters li span { margin-left: 0.25rem; font-weight: 700; }
.filters li [aria-current='true'] { border-color: var(--ink); background: var(--ink); color: #fff; }
.filtered .pages { grid-template-columns: repeat(auto-fill, minmax(min(13rem, 100%), 1fr)); }
.venues { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); gap: 2.5rem 4rem; margin-top: 1rem; }
.venues h2 { font-size: 1.7rem; }

.picture { position: relative; overflow: hidden; background: var(--mount); aspect-ratio: 1; }
.picture img { position: absolute; inset: 8%; width: 84%; height: 84%; object-fit: contain; }
:is(.works, .record) img { filter: drop-shadow(0 2px 5px #0004); }
.picture:empty::before {
  content: ''; position: absolute; inset: 0; width: 3rem; height: 4rem; margin: auto;
  border: 2px solid; border-radius: 2px 18px 2px 2px; opacity: 0.2;
}
.tiles { display: grid; gap: 2.5rem 1.75rem; margin: 1.25rem 0 0; padding: 0; list-style: none; }
.tiles li { position: relative; }
.tiles .picture { margin-bottom: 0.9rem; }
.tiles a { text-decoration: none; }
.tiles a::after { content: ''; position: absolute; inset: 0; }
.tiles h2 + p { margin: 0.4rem 0 0; color: var(--muted); font-size: 0.925rem; }
.tiles h2 + p:not(:empty), .works h2 { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 3; }
.pages { grid-template-columns: repeat(auto-fill, minmax(min(15rem, 100%), 1fr)); }
.pages h2 { font-size: 1.35rem; }
.pages .picture img { inset: 0; width: 100%; height: 100%; object-fit: cover; }
.works { grid-template-columns: repeat(auto-fill, minmax(min(12rem, 40%), 1fr)); }
.works h2 { font-size: 1.15rem; }

.story-header { max-width: 42rem; margin: clamp(2rem, 5vw, 3.5rem) auto 2rem; }
.story-header img { width: 100%; margin-top: 1.75rem; aspect-ratio: 16 / 9; object-fit: cover; }
.byline { margin: 1rem 0 0; color: var(--muted); font-size: 0.925rem; }
.prose { max-width: 42rem; margin: auto; font: 1.22rem/1.55 var(--serif); }
.prose :is(h2, h3, h4, h5, h6) { margin: 1.6em 0 0.5em; }
.prose pre { white-space: pre-wrap; }
[data-slice='standfirst'] { font-size: 1.2em; line-height: 1.4; }
[data-slice='quote'] { margin: 2rem 0; padding-left: 1.5rem; border-left: 3px solid var(--accent); font-style: italic; }
[data-slice='infoBlock'], [data-slice='archiveCardList'] { margin: 2rem 0; padding: 0.5rem 1.5rem; background: var(--mount); }
:is([data-slice='infoBlock'], [data-slice='archiveCardList']) h2 { margin-top: 0.8em; }
figure { margin: 2rem 0; }
figure img { width: 100%; max-height: 32rem; background: var(--mount); object-fit: contain; }
figcaption, .credit, .absent { font: 0.875rem/1.45 var(--sans); }
figcaption p { margin: 0.5rem 0 0; }
.credit { color: var(--muted); font-size: 0.8rem; }
.absent { margin: 0; padding: 3rem 10%; background: var(--mount); color: var(--muted); text-align: center; }

.record { display: grid; gap: 1.5rem 3rem; align-items: center; margin-top: clamp(1.5rem, 5vw, 3.5rem); }
.record h1 { font-size: clamp(1.7rem, 3.6vw, 2.5rem); }
dl { display: grid; grid-template-columns: 8.5rem 1fr; margin: 1.5rem 0 0; }
dt, dd { margin: 0; padding: 0.55rem 0; border-top: 1px solid var(--rule); }
dt { color: var(--muted); }
.desk { margin-top: 3.5rem; padding: clamp(1rem, 3vw, 2rem); background: var(--mount); }
.desk h2 { font: var(--linked-works-heading-font); }
.desk p { max-width: 42rem; color: var(--muted); }
.forms { display: grid; gap: 1.25rem 2rem; align-items: end; }

/* Unlike a media query's, this rem follows the page's own text size. */
@container (max-width: 18rem) {
  dl { display: block; }
  dt { padding-bottom: 0; }
  dd { padding-top: 0; border-top: 0; }
  .works { grid-template-columns: 1fr; }
  .desk { margin-inline: -1rem; }
}

@container (min-width: 46rem) {
  /* The results are already in view here, so a link to #results need not scroll. */
  #results { scroll-margin-top: 100vh; }
  .filters-link { display: none; }
  .filters-link + :is(.count, .notice) { margin-top: 2.5rem; }
  .skip-link:not(:focus) { position: absolute; clip-path: inset(50%); }
  .record { grid-template-columns: 2fr 3fr; }
  .filtered { grid-template-columns: 16rem 1fr; }
  .filters { margin-top: 1rem; }
  .forms { grid-template-columns: 1fr 1fr auto; }
}
`;
