import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const forbidImports = (regex, message) => ({
  'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
});

export default defineConfig(
  { ignores: ['dist', '.tap', '.data'] },
  js.configs.recommended,
  {
    files: ['**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      // Adapters over synchronous SQLite are async so that their errors are rejections.
      '@typescript-eslint/require-await': 'off',
    },
  },
  {
    files: ['**/*.js'],
    extends: [tseslint.configs.recommended],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: ['test/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'CallExpression[callee.property.name=/^(match|has|hasStrict)$/] > ArrayExpression:nth-child(2)',
          message: 'This would ignore extra items. Use strictSame, or matchOnly.',
        },
      ],
    },
  },
  {
    files: ['libs/**'],
    rules: forbidImports('(^|/)(apps|bench|scripts|test)/', 'Libs import only other libs.'),
  },
  {
    files: ['apps/**'],
    ignores: ['apps/cli/**'],
    rules: forbidImports(
      '\\.\\./(apps|api|cli|sandbox|web|worker|bench|scripts|test)/',
      'Apps import libs. Only the CLI imports other apps, to start them.',
    ),
  },
);
