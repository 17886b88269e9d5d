/** The functions of `transport/node.c` and `transport/channel.c`. Addresses are this process's own. */
import { loadKoffi } from '../../host/addons';

export interface Helpers {
  map(offset: number, size: number, grows: boolean): number;
  discard(descriptor: number, offset: number, size: number): void;
  awaitCall(header: number, seen: number): boolean;
  wake(word: number): void;
  awaitSteps(lane: number): boolean;
  watchClient(header: number): number;
  exec(words: readonly (string | null)[]): number;
  /** The memory at an address. */
  view(address: number, size: number): ArrayBuffer;
}

export function loadHelpers(path: string): Helpers {
  const koffi = loadKoffi();
  const library = koffi.load(path);
  return {
    map: library.func('uint64_t strictcl_map(uint64_t, uint64_t, bool)'),
    discard: library.func('void strictcl_discard(int, uint64_t, uint64_t)'),
    awaitCall: library.func('bool strictcl_await_call(uint64_t, uint32_t)'),
    wake: library.func('void strictcl_wake(uint64_t)'),
    awaitSteps: library.func('bool strictcl_await_steps(uint64_t)'),
    watchClient: library.func('int strictcl_watch_client(uint64_t)'),
    exec: library.func('int strictcl_exec(const char **)'),
    view: (address, size) => koffi.view(BigInt(address), size),
  };
}
