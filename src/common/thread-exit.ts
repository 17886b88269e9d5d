import { runInThisContext } from 'node:vm';

const LISTENERS = Symbol.for('strictcl.exitListeners');

/**
 * Calls `listener` as this thread ends, once however often it is added. jest loads the package afresh for each test
 * file, with a copy of `process` that never emits 'exit'. So all loads share one listener on the real one.
 */
export function onThreadExit(listener: (code: number) => void): void {
  const real: NodeJS.Process & { [LISTENERS]?: Set<typeof listener> } = runInThisContext('process');
  if (!real[LISTENERS]) {
    const listeners = new Set<typeof listener>();
    Object.defineProperty(real, LISTENERS, { value: listeners });
    real.on('exit', (code) => {
      for (const each of listeners) each(code);
    });
  }
  real[LISTENERS]!.add(listener);
}
