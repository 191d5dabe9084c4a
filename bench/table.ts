export type Row = (string | number)[];

/** Three significant digits are more than the noise allows. */
export function formatNumber(value: number): string {
  if (Number.isNaN(value)) return '';
  return value.toLocaleString(
    'en',
    value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );
}

export function formatVerdict(target: string, isMet: boolean): string {
  if (!isMet) process.exitCode = 1;
  return `${target}: ${isMet ? 'met' : 'MISSED'}`;
}

/** One measurement that fails must not cost the others. */
export async function orReport<Value>(
  label: string,
  work: Promise<Value>,
): Promise<Value | undefined> {
  try {
    return await work;
  } catch (error) {
    process.exitCode = 1;
    console.log(
      `\nFAILED: ${label}\n`,
      error instanceof Error ? error.stack?.slice(0, 3000) : error,
    );
    return undefined;
  }
}

/** NaN is a figure that was not measured, and has no verdict. */
export function atLeast(target: number, ratio: number): Row {
  return Number.isNaN(ratio)
    ? ['', `${target}x`]
    : [`${formatNumber(ratio)}x`, formatVerdict(`${target}x`, ratio >= target)];
}

export function printTable(title: string, head: string[], rows: Row[]): void {
  const line = (row: Row) =>
    `| ${row.map((cell) => (typeof cell === 'number' ? formatNumber(cell) : cell)).join(' | ')} |`;
  console.log([`\n### ${title}\n`, ...[head, head.map(() => '---'), ...rows].map(line)].join('\n'));
}
