import type { Status } from '../../libs/reports/status.ts';
import { formatAge, formatProgress } from '../../libs/reports/status/format.ts';
import { toPrintable } from './output.ts';
import { printFailures } from './run-reports.ts';

export function printStatus(status: Status): void {
  const { verdict, diagnoses, index, counts, queues, workers, runs = [], failures } = status;
  const line = (label: string, value: string | number) =>
    console.log(toPrintable(`${label.padEnd(20)}${value}`));
  const since = (moment: Status['lastGoodPoll']) =>
    formatAge(moment) + (moment ? ` (${moment.at})` : '');

  console.log(`${verdict}.\n`);
  for (const { title, cause, advice } of diagnoses)
    console.log(`${[title, `  ${cause}`, `  ${advice}`].map(toPrintable).join('\n')}\n`);

  if (index && counts) {
    line('Index', `${index.name} (format ${index.format}, repository ${index.repository})`);
    if (index.rebuilding.length > 0) line('Rebuilding', index.rebuilding.join(', '));
    line('Addressables', `${counts.addressables} (${counts.listed} listed in /all)`);
    line('Works', counts.works);
    line('Last good poll', since(status.lastGoodPoll));
    line('Last good sweep', since(status.lastGoodSweep));
    line('Last good full run', since(status.lastGoodFullRun));
  }
  for (const run of runs) line('Running', `${run.title}: ${formatProgress(run)}`);
  for (const [name, { waiting, active, isPaused }] of Object.entries(queues ?? {}))
    line(`Queue ${name}`, `${waiting} waiting, ${active} active${isPaused ? ', paused' : ''}`);
  if (workers) line('Workers', workers.map(({ id }) => id).join(', ') || 'none');
  if (failures) {
    line('Failed items', failures.total);
    const named = failures.jobs.map(({ id, title, ...failure }) => ({
      ...failure,
      id: title && failure.name !== 'scan' ? `${id} (${title})` : id,
    }));
    printFailures(named, console.log);
  }
}
