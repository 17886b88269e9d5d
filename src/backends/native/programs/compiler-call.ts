import type { DriverFunction } from '../driver/functions';

/** A call into the driver's compiler, to make on this thread or on libuv's pool. */
export interface CompilerCall {
  run(): void;
  runOnPool(): Promise<void>;
}

export function compilerCall<Args extends unknown[], Result>(
  fn: DriverFunction<Args, Result>,
  args: Args,
  take: (result: Result) => void,
): CompilerCall {
  return {
    run: () => take(fn(...args)),
    runOnPool: () =>
      new Promise<Result>((resolve, reject) =>
        fn.async(...args, (error, result) => (error ? reject(error) : resolve(result))),
      ).then(take),
  };
}

/** Gives libuv's pool one call at a time, which leaves its other threads to the program. */
export class BackgroundCompiler {
  private latest: Promise<unknown> = Promise.resolve();

  run(call: CompilerCall): Promise<void> {
    const done = this.latest.then(() => call.runOnPool());
    this.latest = done.catch(() => {});
    return done;
  }
}
