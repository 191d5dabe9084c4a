export interface Options {
  seed: number;
  /** How many pages the workload has. */
  size: number;
  rounds: number;
  /** How long one sample of load lasts. Warm-ups and the number of changes grow with it. */
  seconds: number;
  oursOnly?: boolean;
  /** The rows of `reads` to measure. */
  only: RegExp;
  sizes: number[];
  modes: string[];
}
