import { stripVTControlCharacters } from 'node:util';
import { attempt } from 'es-toolkit';
import { OperationalError } from '../../../libs/errors.ts';
import { COLLECTION_NAMES, toRelativePath } from './api-request.ts';

/** Every morgan format has the method, a space and the URL, which is in quotes in some formats. */
const REQUEST_LINE =
  /(?:^|[\s",])(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\s+((?:\/|https?:\/\/)\S*?)(?=\s|$|"(?:[\s,;}]|$))/;
const PLAIN_PATH = new RegExp(
  `^(/|https?://|(content/v0|${COLLECTION_NAMES.join('|')})([/?]|$))`,
  'i',
);
const COMMENT = /^(#|\/\/\s)/;
/** A draft's ref is a credential, and the other routes are not public. */
const PRIVATE_PATH = /^\/(preview|admin|webhooks|management\/ready)([/?]|$)/;

export interface RequestList {
  /** Distinct, in order of first appearance. */
  paths: string[];
  /** Requests with another method than GET, or to a private route. */
  skippedCount: number;
  unrecognizedLineNumbers: number[];
}

/** Reads paths, URLs, morgan's log formats and the JSON lines that ACCESS_LOG writes. */
export async function readRequests(lines: AsyncIterable<string>): Promise<RequestList> {
  const paths = new Set<string>();
  const unrecognizedLineNumbers: number[] = [];
  let skippedCount = 0;
  let lineNumber = 0;
  for await (const rawLine of lines) {
    lineNumber++;
    if (rawLine.includes('\0')) {
      throw new OperationalError(`Line ${lineNumber} of the input is not UTF-8 text.`, {
        remediation: 'Decompress the file, or save it as UTF-8.',
      });
    }
    const line = stripVTControlCharacters(rawLine).trim();
    if (line === '' || COMMENT.test(line)) continue;
    const request = parseLine(line);
    // U+FFFD replaces a byte that is not UTF-8, so the original URL is unknown.
    const path = request && !request.url.includes('\uFFFD') && toRelativePath(request.url);
    if (!path) unrecognizedLineNumbers.push(lineNumber);
    else if (request.method !== 'GET' || PRIVATE_PATH.test(path)) skippedCount++;
    else paths.add(path);
  }
  if (paths.size === 0) {
    throw new OperationalError('The input has no GET request to a public route.', {
      remediation: 'Give one path on each line, such as /articles?pageSize=4, or an access log.',
    });
  }
  return { paths: [...paths], skippedCount, unrecognizedLineNumbers };
}

function parseLine(line: string): { method: string; url: string } | undefined {
  const unquoted = line.replace(/^"(.*)"$/, (_, cell: string) => cell.replaceAll('""', '"')).trim();
  if (PLAIN_PATH.test(unquoted)) return { method: 'GET', url: unquoted };

  // A log collector may put a time or a container's name before the JSON.
  const [, entry] = attempt(
    () => JSON.parse(line.slice(line.indexOf('{'))) as Record<string, unknown> | null,
  );
  if (typeof entry?.method === 'string' && typeof entry.url === 'string')
    return { method: entry.method, url: entry.url };

  const [, method, url] = REQUEST_LINE.exec(line) ?? [];
  return method && url ? { method, url } : undefined;
}
