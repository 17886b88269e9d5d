import { CLError } from '../../common/error';
import { CL } from '../../spec/constants';
import type { BackendDevice, BackendProgram, BuildJob, BuildOutcome, ImageFormat } from '../backend';
import { InMemoryContext } from '../in-memory/context';
import { InMemorySvm, type StoredMemory } from '../in-memory/memory';
import { allocate, Storage } from '../in-memory/storage';
import type { NullDevice } from './device';
import { buildNull, loadNull } from './program';
import { NullQueue } from './queue';

/** Pages let a buffer be larger than a typed array, and than the host's memory. */
const PAGE_SIZE = 64 * 2 ** 20;
const KERNEL_ACCESS = CL.MEM_READ_WRITE | CL.MEM_WRITE_ONLY | CL.MEM_READ_ONLY | CL.MEM_KERNEL_READ_AND_WRITE;

export class NullContext extends InMemoryContext {
  private readonly capacity: number;
  private used = 0;

  constructor(private readonly devices: readonly NullDevice[]) {
    super();
    this.capacity = devices.reduce((sum, { profile }) => sum + profile.memoryLimit, 0);
  }

  protected createStorage(size: number): Storage {
    return new Storage(size, PAGE_SIZE, this.claim(size));
  }

  createQueue(_device: BackendDevice, properties: number): NullQueue {
    return new NullQueue(properties);
  }

  allocateSvm(flags: number, size: number): InMemorySvm {
    return new InMemorySvm(allocate(size), flags, this.claim(size));
  }

  /** Returns the function that gives the memory back. */
  private claim(size: number): () => void {
    if (size > this.capacity - this.used) {
      throw new CLError(
        'CL_MEM_OBJECT_ALLOCATION_FAILURE',
        `${size} more bytes do not fit: ${this.used} of the profile's ${this.capacity} (CL_DEVICE_GLOBAL_MEM_SIZE) are in use`,
      );
    }
    this.used += size;
    return () => {
      this.used -= size;
    };
  }

  createPipe(flags: number, packetSize: number, maxPackets: number): StoredMemory {
    return this.createBuffer(flags, packetSize * maxPackets, null);
  }

  /** No kernel runs, so none enqueues. */
  setDefaultDeviceQueue(): void {}

  imageFormats(flags: number, imageType: number): ImageFormat[] {
    const access = flags & CL.MEM_KERNEL_READ_AND_WRITE || flags & KERNEL_ACCESS || CL.MEM_READ_WRITE;
    const formats = new Map<string, ImageFormat>();
    for (const { info, profile } of this.devices) {
      if (access === CL.MEM_KERNEL_READ_AND_WRITE && info.DEVICE_MAX_READ_WRITE_IMAGE_ARGS === 0) continue;
      for (const { channelOrder, channelType, imageTypes, flags: allowed } of profile.imageFormats) {
        if ((imageTypes && !imageTypes.includes(imageType)) || (allowed && !allowed.includes(access)))
          continue;
        formats.set(`${channelOrder} ${channelType}`, { channelOrder, channelType });
      }
    }
    return [...formats.values()];
  }

  loadBinary(device: BackendDevice, bytes: Uint8Array): BackendProgram {
    return loadNull(device as NullDevice, bytes);
  }

  build(device: BackendDevice, job: BuildJob): BuildOutcome {
    return buildNull(device as NullDevice, job);
  }
}
