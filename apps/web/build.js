import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build, transform } from 'esbuild';
import { minify } from 'terser';
import { WORK_LINKS } from '../../libs/presets/wellcome/work-links.ts';

const here = (path) => join(import.meta.dirname, path);
const outdir = here('../../dist/apps/web');

// esbuild's text loader would keep the stylesheet's comments and spaces.
const minifiedCss = {
  name: 'minified-css',
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path), { loader: 'css', minify: true });
      // esbuild keeps the space before a custom property's fallback value.
      return { contents: code.trim().replace(/(var\([\w-]+,) /g, '$1'), loader: 'text' };
    });
  },
};

/** Properties to rename. None may be a field of an API response, or be used on a DOM object. */
const INTERNAL_PROPERTIES =
  /^(detail|details|dismiss|dismissIfStale|draw|element|imageUrl|labels|link|pointerY|queueUpdate|restore|root|showWorks|update|work)$/;

function bundle(entryPoint, outfile, options) {
  return build({
    entryPoints: [here(entryPoint)],
    outfile: join(outdir, outfile),
    bundle: true,
    minify: true,
    // With no import or export left, one file runs as a classic script and as a module.
    format: 'iife',
    target: 'es2022',
    plugins: [minifiedCss],
    ...options,
  });
}

// The package's copy is one file, so that any bundler accepts it.
await bundle('main.ts', 'linked-works.js', {
  define: { IS_SERVED: 'false', WORK_LINKS: JSON.stringify(WORK_LINKS), TRANSLATIONS: 'undefined' },
});
await bundle('link-problems.ts', 'link-problems.js', { format: 'esm' });
await bundle('main.ts', 'served.js', { define: { IS_SERVED: 'true' } });

// esbuild's output alone exceeds the served script's size limit of 6 kB gzipped.
const servedPath = join(outdir, 'served.js');
const { code } = await minify(await readFile(servedPath, 'utf8'), {
  ecma: 2020,
  compress: { passes: 3, hoist_funs: true, pure_getters: true, lhs_constants: false },
  mangle: { properties: { regex: INTERNAL_PROPERTIES, builtins: true } },
});
await writeFile(servedPath, code);
await copyFile(here('public-types.d.ts'), join(outdir, 'linked-works.d.ts'));
