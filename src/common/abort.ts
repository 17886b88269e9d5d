interface Watch {
  readonly rejections: Set<(reason: unknown) => void>;
  readonly listener: () => void;
}

/** A signal gets one listener however many waits share it, since Node warns of more than ten. */
const watches = new WeakMap<AbortSignal, Watch>();

/** Settles as `wait` does, unless the signal aborts first. `wait` goes on then, so it must not report anything itself. */
export function untilAborted<T>(wait: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return wait;
  const { rejections, listener } = watchOf(signal);
  return new Promise((resolve, reject) => {
    const end = (): void => {
      rejections.delete(abort);
      if (rejections.size === 0) signal.removeEventListener('abort', listener);
    };
    const abort = (reason: unknown): void => {
      end();
      reject(reason);
    };
    wait.finally(end).then(resolve, reject);
    if (rejections.size === 0) signal.addEventListener('abort', listener);
    rejections.add(abort);
    if (signal.aborted) abort(signal.reason);
  });
}

function watchOf(signal: AbortSignal): Watch {
  if (!watches.has(signal)) {
    const rejections: Watch['rejections'] = new Set();
    const listener = (): void => {
      for (const reject of rejections) reject(signal.reason);
    };
    watches.set(signal, { rejections, listener });
  }
  return watches.get(signal)!;
}
