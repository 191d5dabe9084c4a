import t from 'tap';
import { meanNdcg, meanReciprocalRank } from '#bench/relevance';

t.test('the measures give what their definitions give', async (t) => {
  const second = { hits: [false, true, true], relevantCount: 2 };
  const none = { hits: [], relevantCount: 1 };
  t.equal(meanReciprocalRank([second, none]), 0.25);
  // (1/log2(3) + 1/2) / (1 + 1/log2(3)), and 0.
  t.equal(meanNdcg([second, none]).toFixed(4), '0.3467');
  t.equal(meanNdcg([{ hits: Array(10).fill(true), relevantCount: 30 }]), 1, 'ten is the most');
});
