export function formatSeconds(seconds: number): string {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800
    ? `${Math.round(seconds / 3600)} h`
    : `${Math.round(seconds / 86_400)} days`;
}

export function formatAge(moment: { ageSeconds: number } | null | undefined): string {
  return moment ? `${formatSeconds(moment.ageSeconds)} ago` : 'never';
}

export function formatProgress({ done, total }: { done: number; total: number }): string {
  return total > 0
    ? `${formatNumber(Math.min(done, total))} of ${formatNumber(total)}`
    : `${formatNumber(done)} so far`;
}

export function formatNumber(count: number): string {
  return count.toLocaleString('en-GB');
}

export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}
