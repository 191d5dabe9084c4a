import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { registerHooks } from 'node:module';
import { extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Config } from '../../libs/config/types.ts';
import { findConfigProblems } from '../../libs/config/validate.ts';
import { OperationalError, toError } from '../../libs/errors.ts';
import { WELLCOME } from '../../libs/presets/wellcome/index.ts';

export const CONFIG_FILE_NAMES = ['ts', 'js', 'mjs'].map(
  (extension) => `content-api.config.${extension}`,
);

/** The extension is `.ts` in a checkout and `.js` in the package. */
const PUBLIC_MODULE_URL = new URL(
  `../../libs/config/index${extname(import.meta.url)}`,
  import.meta.url,
).href;

/** Loads CONFIG_FILE, or else a file in the working directory. With neither, `path` is undefined. */
export async function loadConfig(): Promise<{ config: Config; path?: string }> {
  const name =
    process.env.CONFIG_FILE?.trim() || CONFIG_FILE_NAMES.find((file) => existsSync(file));
  if (!name) return { config: WELLCOME };
  const path = resolve(name);
  const url = pathToFileURL(path).href;

  registerHooks({
    resolve(specifier, context, nextResolve) {
      // The running release's interface, even where the file has no node_modules beside it.
      if (specifier === 'content-api/config') return { url: PUBLIC_MODULE_URL, shortCircuit: true };
      const resolved = nextResolve(specifier, context);
      // The file is an ES module, even in a package whose `type` is commonjs.
      if (specifier !== url) return resolved;
      return { ...resolved, format: path.endsWith('ts') ? 'module-typescript' : 'module' };
    },
  });

  let config: unknown;
  let sourceText: string;
  try {
    sourceText = await readFile(path, 'utf8');
    config = ((await import(url)) as { default: unknown }).default;
  } catch (error) {
    throw new OperationalError(
      `Cannot load the configuration file ${path}: ${toError(error).message}`,
      { code: 'INVALID_CONFIG' },
    );
  }
  const problems = findConfigProblems(config);
  if (problems.length > 0)
    throw new OperationalError([`${path} is invalid:`, ...problems].join('\n  '), {
      code: 'INVALID_CONFIG',
    });
  return { config: Object.assign({ sourceText }, config as Config), path };
}
