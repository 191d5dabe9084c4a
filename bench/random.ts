export interface Random {
  /** True this share of the time. */
  chance: (share: number) => boolean;
  /** A whole number below `limit`. */
  below: (limit: number) => number;
  pick: <Item>(items: ArrayLike<Item>) => Item;
  /** Zipf's law: the nth item is picked in proportion to 1/n. */
  pickSkewed: <Item>(items: Item[]) => Item;
}

/** A linear congruential generator, which is random enough for filler. */
export function createRandom(seed: number): Random {
  let state = seed;
  const next = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  const below = (limit: number) => Math.floor(next() * limit);
  return {
    chance: (share) => next() < share,
    below,
    pick: (items) => items[below(items.length)] as never,
    pickSkewed: (items) => items[Math.floor((items.length + 1) ** next()) - 1] as never,
  };
}
