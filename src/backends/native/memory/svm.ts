/** Shared virtual memory, which is freed only when neither JavaScript nor a command can reach it. */

import { CLError } from '../../../common/error';
import type { BackendSvm } from '../../backend';
import type { SvmPointer } from '../../command';
import type { DriverContext } from '../driver/driver-context';
import type { Pointer } from '../driver/functions';
import { koffi } from '../driver/koffi';

/** For memory whose ArrayBuffer cannot be detached: it is freed once that has been collected. */
const freeWhenCollected = new FinalizationRegistry<() => void>((free) => free());

export class NativeSvm implements BackendSvm {
  readonly bytes: Uint8Array;
  readonly address: Pointer;
  private holds = 1;

  constructor(
    private readonly context: DriverContext,
    flags: number,
    size: number,
    alignment: number,
  ) {
    const address = context.api.clSVMAlloc(context.handle, flags, size, alignment);
    if (!address) {
      const reason = `The driver could not allocate ${size} bytes of shared virtual memory with alignment ${alignment}.`;
      throw new CLError('CL_MEM_OBJECT_ALLOCATION_FAILURE', reason);
    }
    try {
      this.bytes = new Uint8Array(koffi.view(address, size));
    } catch {
      context.api.clSVMFree(context.handle, address);
      throw new CLError(
        'CL_OUT_OF_HOST_MEMORY',
        `This runtime cannot make an ArrayBuffer over ${size} bytes.`,
      );
    }
    this.address = address;
    context.hold();
  }

  addressAt(offset: number): Pointer {
    if (this.holds === 0) throw new CLError('CL_INVALID_VALUE', 'The shared virtual memory has been freed.');
    return this.address + BigInt(offset);
  }

  /** Keeps the memory until a matching `release`. */
  hold(): void {
    this.holds++;
  }

  release(): void {
    if (--this.holds > 0) return;
    // A transfer moved the memory to an ArrayBuffer that we cannot see, so it is never safe to free.
    if (this.bytes.length === 0) return;
    const free = freeing(this.context, this.address, this.bytes.length);
    if (detach(this.bytes)) free();
    else freeWhenCollected.register(this.bytes.buffer, free);
  }
}

export function svmAddress({ svm, offset }: SvmPointer): Pointer {
  return (svm as NativeSvm).addressAt(offset);
}

/** Apart from the class, so that the closure cannot keep the ArrayBuffer alive. */
function freeing(context: DriverContext, address: Pointer, size: number): () => void {
  return () =>
    context.afterSubmittedWork(() => {
      context.free(size, () => context.api.clSVMFree(context.handle, address));
      context.release();
    });
}

/** `structuredClone` copies external memory and leaves it attached, but a byte stream takes it. */
function detach(bytes: Uint8Array): boolean {
  try {
    new ReadableStream({
      type: 'bytes',
      start: (controller) => controller.enqueue(bytes as Uint8Array<ArrayBuffer>),
    });
  } catch {
    return false;
  }
  return bytes.length === 0;
}
