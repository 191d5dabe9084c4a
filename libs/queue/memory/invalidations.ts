import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { coalesceCalls } from '../../batch.ts';
import type { Table } from '../../store/store.ts';
import { updateValue } from '../../store/update.ts';
import type { Invalidation, InvalidationChannel, InvalidationSubscriber } from '../queue.ts';

const KEY = 'changed';
const POLL_INTERVAL_MS = 50;

interface LastWrite {
  stamp?: string;
}

/** Subscribers in this process get each invalidation. Other processes on the same file get 'all'. */
export function createInvalidationChannel(
  metadata: Table<object>,
  closed: AbortSignal,
): InvalidationChannel {
  const subscribers: InvalidationSubscriber[] = [];
  const notifySubscribers = (invalidation: Invalidation) =>
    subscribers.forEach((subscriber) => subscriber.onInvalidation(invalidation));
  const processId = randomUUID();
  let publishCount = 0;
  let lastSeenStamp: string | undefined;

  function handleStamp({ stamp }: LastWrite = {}): void {
    if (stamp === lastSeenStamp || stamp?.startsWith(processId)) return;
    lastSeenStamp = stamp;
    notifySubscribers('all');
  }

  const notifyOtherProcesses = coalesceCalls(() =>
    updateValue<LastWrite>(metadata, KEY, (current) => {
      handleStamp(current);
      return { stamp: `${processId} ${++publishCount}` };
    }),
  );

  async function pollStamp(): Promise<void> {
    for (; !closed.aborted; await sleep(POLL_INTERVAL_MS)) {
      // No process can write to a store that cannot be read, so an error hides no invalidation.
      const [stored] = await metadata.get([KEY]).catch(() => []);
      if (stored) handleStamp(stored.value);
    }
  }

  return {
    async publishInvalidation(invalidation) {
      notifySubscribers(invalidation);
      await notifyOtherProcesses();
    },
    subscribe(subscriber) {
      if (subscribers.push(subscriber) === 1) void pollStamp();
      subscriber.onSubscriptionChange(true);
    },
  };
}
