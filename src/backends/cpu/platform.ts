import type { Target } from '../../compiler/target';
import { CL } from '../../spec/constants';
import type {
  BackendDevice,
  BackendPlatform,
  BackendProgram,
  BuildJob,
  BuildOutcome,
  ImageFormat,
} from '../backend';
import { InMemoryContext } from '../in-memory/context';
import { CPU_ABILITIES, inMemoryDeviceInfo } from '../in-memory/device';
import { InMemorySvm } from '../in-memory/memory';
import { allocate, Storage } from '../in-memory/storage';
import type { Checks } from '../translating/check-settings';
import { CompilingQueue } from '../translating/compiling-queue';
import { targetOf, translatedPlatformInfo } from '../translating/device-info';
import { translatedImageFormats } from '../translating/images';
import { MAX_GLOBAL_ID } from '../translating/launch-sizes';
import {
  buildTranslated,
  buildTranslatedAsync,
  loadTranslated,
  type MakeKernel,
} from '../translating/program';
import { CpuKernel } from './kernel';
import { ContextAddresses } from './memory/addresses';
import { ArenaStorage, arena } from './memory/arena';
import { CpuQueue } from './queue';
import { cores } from './threads/pool';
import { timeline } from './timeline';

export function cpuPlatforms(checks: Checks): BackendPlatform[] {
  const info = inMemoryDeviceInfo('strictcl cpu', cores);
  const target = { ...targetOf(info, CPU_ABILITIES), trackUninitialised: checks.uninit };
  return [
    {
      backend: 'cpu',
      info: translatedPlatformInfo('strictcl cpu', [info]),
      devices: [{ info, maxGlobalId: MAX_GLOBAL_ID }],
      createContext: () => new CpuContext(target, checks),
    },
  ];
}

class CpuContext extends InMemoryContext {
  private readonly addresses = new ContextAddresses();
  private readonly makeKernel: MakeKernel = (kernel) => new CpuKernel(kernel, this.checks, this.addresses);

  constructor(
    private readonly target: Target,
    private readonly checks: Checks,
  ) {
    super();
    // A process that cannot have it learns so here, and not at some later command.
    arena();
  }

  createQueue(_device: BackendDevice, properties: number): CompilingQueue {
    return new CompilingQueue(new CpuQueue(this, (properties & CL.QUEUE_PROFILING_ENABLE) !== 0));
  }

  override release(): void {
    // A command that is still held may be the endless one, or a read that needs the earlier ones to end.
    void CompilingQueue.allSubmitted().then(() => timeline.abandonLater(this));
  }

  protected createStorage(size: number): Storage {
    const storage: Storage = new ArenaStorage(size, () => this.addresses.buffers.forget(storage));
    if (this.checks.uninit) storage.defined = new Storage(size);
    return storage;
  }

  /** The host's writes to it cannot be tracked, so all of it counts as written. */
  allocateSvm(flags: number, size: number): InMemorySvm {
    const bytes = allocate(size);
    const range = this.addresses.reserveSvm(size);
    const svm = new InMemorySvm(bytes, flags, () => this.addresses.svm.free(range));
    svm.memory.storage.address = range.start;
    return svm;
  }

  imageFormats(): readonly ImageFormat[] {
    return translatedImageFormats;
  }

  loadBinary(_device: BackendDevice, bytes: Uint8Array): BackendProgram {
    return loadTranslated(bytes, this.makeKernel);
  }

  override buildAsync(device: BackendDevice, job: BuildJob): Promise<BuildOutcome> {
    return buildTranslatedAsync(job, this.target, this.makeKernel, { context: this, device });
  }

  build(device: BackendDevice, job: BuildJob): BuildOutcome {
    return buildTranslated(job, this.target, this.makeKernel, { context: this, device });
  }
}
