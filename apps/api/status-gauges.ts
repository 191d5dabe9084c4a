import { Gauge, Registry } from 'prom-client';
import type { Status } from '../../libs/reports/status.ts';
import { PROBLEM_KINDS } from '../../libs/reports/status/problems.ts';

const AGES = [
  ['lastGoodPoll', 'poll'],
  ['lastGoodSweep', 'sweep'],
  ['lastGoodFullRun', 'full_run'],
] as const;

/** Gives the function that turns a status into metrics. */
export function createStatusGauges(): (status: Status) => Registry {
  // An absent age would raise no alert. Each counts from the last success known, or else from now.
  const startedAt = Date.now();
  const lastKnown = new Map<string, number>();

  return (status) => {
    const registry = new Registry();
    const gauge = (name: string, help: string, labelNames: string[] = []) =>
      new Gauge({ name: `content_api_${name}`, help, labelNames, registers: [registry] });
    const set = (name: string, help: string, value: number | undefined) => {
      if (value !== undefined) gauge(name, help).set(value);
    };

    set('problems', 'Problems that /admin shows.', status.problems.length);
    const byKind = gauge('problem', 'Problems of each kind.', ['kind']);
    for (const kind of PROBLEM_KINDS) byKind.set({ kind }, 0);
    for (const { kind } of status.diagnoses) byKind.inc({ kind });

    set('addressables', 'Records in the live index.', status.counts?.addressables);
    set('workers', 'Workers seen lately.', status.workers?.length);
    set(
      'failed_jobs',
      'Failed items that have not yet succeeded on a retry.',
      status.failures?.total,
    );
    for (const [field, scan] of AGES) {
      const moment = status[field];
      if (moment) lastKnown.set(scan, Date.parse(moment.at));
      set(
        `last_good_${scan}_age_seconds`,
        'Since one last succeeded or, if none is known, since this process started.',
        Math.max(0, Math.round((Date.now() - (lastKnown.get(scan) ?? startedAt)) / 1000)),
      );
    }

    const depth = gauge('queue_jobs', 'Jobs in each queue.', ['queue', 'state']);
    for (const [queue, states] of Object.entries(status.queues ?? {})) {
      for (const state of ['waiting', 'active', 'delayed'] as const)
        depth.set({ queue, state }, states[state]);
    }
    return registry;
  };
}
