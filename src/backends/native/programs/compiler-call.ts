/** A call into the driver's compiler, to make on this thread or on libuv's pool. */
import type { DriverFunction } from '../driver/functions';

export interface SlowCall {
  now(): void;
  /** One call at a time goes to the pool, which leaves its other threads to the program. */
  inTurn(): Promise<void>;
}

let lastTurn: Promise<unknown> = Promise.resolve();

export function slowCall<Args extends unknown[], Result>(
  fn: DriverFunction<Args, Result>,
  args: Args,
  take: (result: Result) => void,
): SlowCall {
  const now = () => take(fn(...args));
  const onPool = () =>
    new Promise<Result>((resolve, reject) =>
      fn.async(...args, (error, result) => (error ? reject(error) : resolve(result))),
    ).then(take);
  return {
    now,
    inTurn() {
      const turn = lastTurn.then(onPool);
      lastTurn = turn.catch(() => {});
      return turn;
    },
  };
}
