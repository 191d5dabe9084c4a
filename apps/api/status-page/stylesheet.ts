export const STYLESHEET = `
:root {
  color-scheme: light dark;
  --page: #f5f4f0; --card: #fff; --text: #1d1d1b; --quiet: #5c5b57; --line: #dddbd3;
  --link: #0b5394; --alarm: #b3261e;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #171716; --card: #232321; --text: #eeede8; --quiet: #b0aea6; --line: #3d3c38;
    --link: #8fc1f2; --alarm: #f2887f;
  }
}
* { box-sizing: border-box; margin: 0; }
body {
  --side: max(16px, 50% - 32rem);
  background: var(--page); color: var(--text);
  font: 1rem/1.45 system-ui, sans-serif; overflow-wrap: anywhere;
}
header { background: #17603a; color: #fff; padding: 1.5rem var(--side); }
.trouble header { background: #9c1f18; }
.product { font-weight: 600; }
h1 { font-size: clamp(1.75rem, 6vw, 2.5rem); line-height: 1.25; }
h2 { font-size: 1.1rem; margin-bottom: 0.4rem; }
ul { list-style: none; padding: 0; }
nav { padding: 0.75rem var(--side); }
nav ul { display: flex; flex-wrap: wrap; gap: 0 1.5rem; }
a { color: var(--link); }
nav a { display: block; padding: 0.25rem 0; }
main {
  display: grid; gap: 1rem; padding: 0 var(--side) 2rem;
  grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr));
}
#problems, #failures, #index, #commands { grid-column: 1 / -1; }
#problems { display: grid; gap: 1rem; }
#problems:empty { display: none; }
section, article {
  background: var(--card); border: 1px solid var(--line); border-radius: 0.5rem; padding: 16px;
}
.silent section, .silent article { background: none; border-style: dashed; }
article { border-left: 0.35rem solid var(--alarm); }
article h2 { color: var(--alarm); }
article p + p { margin-top: 0.4rem; }
code { background: var(--page); border-radius: 0.2rem; font-size: 0.9em; padding: 0.1em 0.3em; }
pre { background: var(--page); margin: 0.5rem 0; padding: 0.5rem; white-space: pre-wrap; }
pre code { padding: 0; }
dl div, .run { display: flex; flex-wrap: wrap; gap: 0 1rem; justify-content: space-between; }
dl div, .run, #failures li { border-top: 1px solid var(--line); padding: 0.4rem 0; }
dd { font-variant-numeric: tabular-nums; margin-left: auto; }
dt, small, .note { color: var(--quiet); }
small { display: block; }
bdi { font-weight: 600; }
progress { accent-color: var(--link); width: 100%; }
#failures li { display: grid; gap: 0.2rem 2rem; }
@media (min-width: 48rem) { #failures li { grid-template-columns: 2fr 3fr; } }
`;
