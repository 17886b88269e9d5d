/** A driver's compiler runs on koffi's stacks, which by default are too small for a deeply nested kernel. */

import { loadKoffi, secondKoffiInstance } from './addons';

/** The most that koffi allows. Pages cost memory only once they are touched. */
const STACK_SIZE = 16 << 20;
const STACKS = { sync_stack_size: STACK_SIZE, async_stack_size: STACK_SIZE };

type Koffi = Pick<ReturnType<typeof loadKoffi>, 'config' | 'load'>;

let enlarged: Koffi | undefined;

/** The koffi to bind a driver with. Its first call must come before we load any other library. */
export function koffiWithLargeStacks(): Koffi {
  enlarged ??= enlarge();
  return enlarged;
}

function enlarge(): Koffi {
  const koffi = loadKoffi();
  try {
    koffi.config(STACKS);
    return koffi;
  } catch {
    // A library has been loaded already, which fixes the sizes: by the program, or by another load of this package.
    const { sync_stack_size, async_stack_size } = koffi.config();
    if (sync_stack_size === STACK_SIZE && async_stack_size === STACK_SIZE) return koffi;
    const instance = secondKoffiInstance(koffi);
    instance.config(STACKS);
    return instance;
  }
}
