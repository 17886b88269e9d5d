import { CLError } from '../../common/error';
import { CL } from '../../spec/constants';
import { queueHintExtensions } from '../../spec/extensions';
import { isImageFormat } from '../../spec/image-formats';
import type {
  BackendDevice,
  BackendMemory,
  BackendQueue,
  BackendSvm,
  BuildJob,
  BuildOutcome,
  ImageDescription,
  ImageFormat,
  SamplerDescription,
} from '../backend';
import type { NativeDevice } from './device';
import { check, create, listItems, words } from './driver/calls';
import { type Api, NULL, type Pointer } from './driver/functions';
import type { InstalledDriver } from './installed-driver';
import { createImage, type NativeImage } from './memory/image';
import { NativeMemory, type NativeSampler, type Uploader } from './memory/memory';
import { NativeSvm } from './memory/svm';
import { build, buildAsync, loadBinary } from './programs/build';
import type { NativeProgram } from './programs/program';
import type { ProgramContext } from './programs/program-context';
import { NativeQueue } from './queue/queue';
import type { QueueContext } from './queue/queue-context';
import { HoldingSubBuffer } from './quirks/nvidia-sub-buffers';
import { WaitAvoidance } from './quirks/nvidia-waits';
import type { Quirks } from './quirks/quirks';
import type { ThreadState } from './thread-state';

const REPEATING: readonly number[] = [CL.ADDRESS_REPEAT, CL.ADDRESS_MIRRORED_REPEAT];

export class NativeContext implements ProgramContext, QueueContext {
  readonly api: Api;
  readonly handle: Pointer;
  readonly quirks: Quirks;
  readonly thread: ThreadState;
  readonly mayHaveChildKernels: boolean;
  readonly avoidance: WaitAvoidance | null;
  readonly queues = new Set<NativeQueue>();
  /** One of each kind, kept to the end, because PoCL's launches do not retain their samplers. */
  private readonly samplers = new Map<string, NativeSampler>();
  private readonly svmByBuffer = new WeakMap<ArrayBufferLike, NativeSvm>();
  private holds = 1;

  constructor(
    readonly platform: InstalledDriver,
    private readonly devices: readonly NativeDevice[],
  ) {
    this.api = platform.api;
    this.quirks = platform.quirks;
    this.thread = platform.thread;
    this.mayHaveChildKernels = platform.devices.some(({ info }) => info.DEVICE_MAX_ON_DEVICE_QUEUES > 0);
    const properties = words([CL.CONTEXT_PLATFORM, platform.handle, 0]);
    const handles = words([...new Set(devices.map(({ programHandle }) => programHandle))]);
    this.handle = create('clCreateContext', (status) =>
      this.api.clCreateContext(properties, handles.length, handles, NULL, NULL, status),
    );
    const { handle: device, info } = devices[0]!;
    this.avoidance = this.quirks.blocksBehindWork
      ? new WaitAvoidance(this, device, info.DEVICE_GLOBAL_MEM_SIZE)
      : null;
  }

  createQueue(
    device: BackendDevice,
    properties: number,
    deviceQueueSize: number | null,
    hints: ReadonlyMap<number, number> = new Map(),
  ): NativeQueue {
    const { handle: deviceHandle, info } = device as NativeDevice;
    // PoCL refuses a hint whose extension the device does not list. Hints promise nothing, so those are left out.
    const known = [...hints].filter(([key]) =>
      info.DEVICE_EXTENSIONS.includes(queueHintExtensions.get(key)!),
    );
    const size = deviceQueueSize === null ? [] : [CL.QUEUE_SIZE, deviceQueueSize];
    const list = words([CL.QUEUE_PROPERTIES, properties, ...size, ...known.flat(), 0]);
    const isPlain = properties === 0 && known.length === 0 && device === this.devices[0];
    const handle =
      (isPlain && this.avoidance?.builds.takeQueue()) ||
      (properties & CL.QUEUE_ON_DEVICE || known.length > 0
        ? create('clCreateCommandQueueWithProperties', (status) =>
            this.api.clCreateCommandQueueWithProperties(this.handle, deviceHandle, list, status),
          )
        : create('clCreateCommandQueue', (status) =>
            this.api.clCreateCommandQueue(this.handle, deviceHandle, properties, status),
          ));
    return new NativeQueue(
      this,
      handle,
      (properties & CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) === 0,
      isPlain,
    );
  }

  setDefaultDeviceQueue(device: BackendDevice, queue: BackendQueue): void {
    const handles = [this.handle, (device as NativeDevice).handle, (queue as NativeQueue).handle] as const;
    check(this.api.clSetDefaultDeviceCommandQueue(...handles), 'clSetDefaultDeviceCommandQueue');
  }

  createBuffer(flags: number, size: number, data: Uint8Array | null): NativeMemory {
    if (data) this.thread.followUps.settleReadsInto(data);
    const make = (allFlags: number, host: Uint8Array | Pointer) =>
      create('clCreateBuffer', (status) =>
        this.api.clCreateBuffer(this.handle, allFlags, size, host, status),
      );
    if (!data) return new NativeMemory(this, make(flags, NULL), size);
    const uploaded = this.uploaderFor(flags)?.filled(
      () => make(flags, NULL),
      (queue, buffer) => this.api.clEnqueueWriteBuffer(queue, buffer, CL.TRUE, 0, size, data, 0, NULL, NULL),
    );
    return new NativeMemory(this, uploaded ?? make(flags | CL.MEM_COPY_HOST_PTR, data), size);
  }

  /** Null if the driver is to copy the first contents of such an object itself. */
  private uploaderFor(flags: number): Uploader | null {
    const { avoidance } = this;
    const isForOneDevice = this.devices.length === 1 && !(flags & CL.MEM_ALLOC_HOST_PTR);
    return avoidance && isForOneDevice && !avoidance.builds.ended ? avoidance.sideQueue : null;
  }

  createSubBuffer(parent: BackendMemory, flags: number, offset: number, size: number): NativeMemory {
    const place = { parent: parent as NativeMemory, offset };
    const access = flags & ~CL.MEM_ALLOC_HOST_PTR;
    const handle = create('clCreateSubBuffer', (status) =>
      this.api.clCreateSubBuffer(
        place.parent.handle,
        access,
        CL.BUFFER_CREATE_TYPE_REGION,
        words([offset, size]),
        status,
      ),
    );
    return this.quirks.needsOverlapsFreedNewestFirst
      ? new HoldingSubBuffer(this, handle, size, place)
      : new NativeMemory(this, handle, size, place);
  }

  createSvmBuffer(flags: number, svm: BackendSvm, offset: number, size: number): NativeMemory {
    const address = (svm as NativeSvm).addressAt(offset);
    const handle = create('clCreateBuffer', (status) =>
      this.api.clCreateBuffer(this.handle, flags | CL.MEM_USE_HOST_PTR, size, address, status),
    );
    return new NativeMemory(this, handle, size, null, svm as NativeSvm);
  }

  imageFormats(flags: number, imageType: number): ImageFormat[] {
    const formats = listItems('clGetSupportedImageFormats', (...args) =>
      this.api.clGetSupportedImageFormats(this.handle, flags, imageType, ...args),
    );
    // A vendor's own formats have no known layout, and so could not be created.
    return formats
      .map((pair) => ({ channelOrder: Number(pair & 0xffffffffn), channelType: Number(pair >> 32n) }))
      .filter(isImageFormat);
  }

  createImage(flags: number, description: ImageDescription, data: Uint8Array | null): NativeImage {
    if (data) this.thread.followUps.settleReadsInto(data);
    if ((description.parent as NativeMemory | null)?.place && this.quirks.lacksImagesOverSubBuffers) {
      const reason = `${this.platform.info.PLATFORM_NAME} cannot make an image from a sub-buffer.`;
      throw new CLError('CL_INVALID_OPERATION', reason);
    }
    return createImage(this, flags, description, data, this.uploaderFor(flags));
  }

  createPipe(flags: number, packetSize: number, maxPackets: number): NativeMemory {
    const handle = create('clCreatePipe', (status) =>
      this.api.clCreatePipe(this.handle, flags, packetSize, maxPackets, NULL, status),
    );
    return new NativeMemory(this, handle, packetSize * maxPackets);
  }

  createSampler(description: SamplerDescription): NativeSampler {
    const { normalizedCoords, filterMode } = description;
    // Repeating needs normalised coordinates to mean anything, so any mode may stand in for it.
    const isUndefined = !normalizedCoords && REPEATING.includes(description.addressingMode);
    const addressingMode =
      isUndefined && this.quirks.refusesUnnormalisedRepeat ? CL.ADDRESS_CLAMP : description.addressingMode;
    const key = `${normalizedCoords}:${addressingMode}:${filterMode}`;
    const sampler = this.samplers.get(key) ?? {
      handle: create('clCreateSampler', (status) =>
        this.api.clCreateSampler(this.handle, Number(normalizedCoords), addressingMode, filterMode, status),
      ),
      release() {},
    };
    this.samplers.set(key, sampler);
    return sampler;
  }

  allocateSvm(flags: number, size: number, alignment: number): NativeSvm {
    // Memory that was freed while commands used it goes back first.
    this.thread.followUps.makeRoomFor(0);
    let svm: NativeSvm;
    try {
      svm = new NativeSvm(this, flags, size, alignment);
    } catch (error) {
      if (!this.avoidance?.recoverFrom(error)) throw error;
      svm = new NativeSvm(this, flags, size, alignment);
    }
    this.svmByBuffer.set(svm.bytes.buffer, svm);
    return svm;
  }

  svmAddressOf(host: Uint8Array): Pointer | undefined {
    return this.svmByBuffer.get(host.buffer)?.addressAt(host.byteOffset);
  }

  loadBinary(device: BackendDevice, bytes: Uint8Array): NativeProgram {
    return loadBinary(this, device as NativeDevice, bytes);
  }

  build(device: BackendDevice, job: BuildJob): BuildOutcome {
    return build(this, device as NativeDevice, job);
  }

  buildAsync(device: BackendDevice, job: BuildJob): Promise<BuildOutcome> {
    const run = () => buildAsync(this, device as NativeDevice, job);
    if (!this.avoidance) return run();
    for (const queue of this.queues) queue.ensureFlushed();
    return this.avoidance.builds.run(run);
  }

  finishPlatform(): void {
    // Each platform has an `api` object of its own.
    for (const { api, handle } of this.thread.liveQueues.all()) if (api === this.api) api.clFinish(handle);
  }

  get isBusy(): boolean {
    for (const queue of this.queues) if (queue.isBusy) return true;
    return false;
  }

  submittedWork(): Promise<unknown> {
    return Promise.all([...this.queues].map((queue) => queue.submittedWork()));
  }

  waitForSubmittedWork(): void {
    for (const { handle } of this.queues) this.api.clFinish(handle);
    this.thread.followUps.sweep();
  }

  free(bytes: number, action: () => void): void {
    if (this.avoidance) this.avoidance.frees.add(bytes, action);
    else action();
  }

  afterSubmittedWork(action: () => void): void {
    let remaining = this.queues.size + 1;
    this.hold();
    const countDown = () => {
      if (--remaining > 0) return;
      action();
      this.release();
    };
    for (const queue of [...this.queues]) queue.afterSubmittedWork(countDown);
    countDown();
  }

  hold(): void {
    this.holds++;
  }

  release(): void {
    if (--this.holds > 0) return;
    for (const { handle } of this.samplers.values()) this.api.clReleaseSampler(handle);
    this.avoidance?.release();
    this.api.clReleaseContext(this.handle);
  }
}
