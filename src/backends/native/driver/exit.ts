/** C's `exit()` runs the driver's static destructors, and PoCL crashes if one of its threads is still compiling then. */

import { operatingSystem } from '../../../host/system';
import { NULL } from './functions';
import { koffi } from './koffi';

/** Makes `_exit` the first of C's exit handlers. Node's own listeners and clean-up still run before it. */
export function skipDestructors(code: number): void {
  // Windows stops a process's other threads before it runs the destructors of a DLL.
  if (operatingSystem() === 'win32') return;
  const libc = koffi.load(null);
  libc.func('int fflush(void *)')(NULL);
  try {
    // Only glibc has this form, which also sees a status that a later listener sets.
    libc.func('int on_exit(void *, void *)')(libc.symbol('_exit'), NULL);
  } catch {
    libc.func('int __cxa_atexit(void *, intptr_t, void *)')(libc.symbol('_exit'), code, NULL);
  }
}
