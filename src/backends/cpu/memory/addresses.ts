/** The addresses of one context. Buffers lie in the lower half, and shared virtual memory in the upper. */
import { CLError } from '../../../common/error';
import type { StoredMemory } from '../../in-memory/memory';
import { type AddressRange, AddressSpace, BufferAddresses } from '../../translating/addresses';

const FIRST_SVM_ADDRESS = 2 ** 31;
const SVM_GAP = 256;

export class ContextAddresses {
  readonly buffers = new BufferAddresses(FIRST_SVM_ADDRESS);
  readonly svm = new AddressSpace(FIRST_SVM_ADDRESS, 2 ** 32);

  reserveSvm(size: number): AddressRange {
    const range = this.svm.reserve(size, SVM_GAP);
    if (range) return range;
    throw new CLError(
      'CL_OUT_OF_RESOURCES',
      `${size} more bytes do not fit into the 2 GiB of shared virtual memory`,
    );
  }

  /** Comes before `addressOf`, with all the memory of a launch. */
  place(memories: readonly StoredMemory[]): void {
    this.buffers.place(memories.flatMap(({ storage }) => (storage.address === null ? storage : [])));
  }

  addressOf({ storage, offset }: StoredMemory): number {
    return (storage.address ?? this.buffers.baseOf(storage)) + offset;
  }
}
