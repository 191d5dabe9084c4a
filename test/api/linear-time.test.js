import { runInNewContext } from 'node:vm';
import t from 'tap';
import { parseListParams } from '#apps/api/list-params';
import { ARTICLES } from '#libs/presets/wellcome/articles/articles';
import { toSearchText } from '#libs/search/search-text';

/** At this input length, linear code takes milliseconds and quadratic code many minutes. */
const LENGTH = 1_000_000;
const runWithTimeout = (run) => runInNewContext('run()', { run }, { timeout: 60_000 });

t.test('parseListParams rejects a filter value with a long run of spaces', async (t) => {
  const parse = (format) => runWithTimeout(() => parseListParams(ARTICLES, { format }, []));
  t.throws(() => parse(`a${' '.repeat(LENGTH)}b`), { statusCode: 400 });
  t.strictSame(parse(`a${' '.repeat(LENGTH)}, b,,`).format, ['a', 'b']);
});

t.test('toSearchText folds long runs of the characters that its patterns match', async (t) => {
  for (const unit of ['a', '1', '1 ', 'a-', 'a.', '+', "'", ' ']) {
    const text = `${unit.repeat(LENGTH / 4)} end`;
    t.ok(runWithTimeout(() => toSearchText(text)).includes(' end'), JSON.stringify(unit));
  }
});
