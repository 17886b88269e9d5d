import { sharedZeros } from '../../common/zeros';
import { decodeHostQueue } from '../../frontend/decode/handles';
import { isRecord } from '../../frontend/decode/is-record';
import { decodeBuffer, decodeImage } from '../../frontend/decode/memory';
import type { WaitOptions } from '../../frontend/decode/signal';
import { Queue as QueueObject } from '../../objects/command-queue';
import { Context as ContextObject } from '../../objects/context';
import { Device } from '../../objects/device';
import {
  type ContextHandle,
  type DeviceHandle,
  type MemoryHandle,
  objectOfHandle,
  type ProgramHandle,
  type QueueHandle,
} from '../../objects/handle';
import type { CLObject } from '../../objects/object';
import { allPlatforms } from '../../objects/platform';
import { Program as ProgramObject } from '../../objects/program';
import { CL } from '../../spec/constants';
import { requireSameContext } from '../../validation/common';
import type { BuildOptions } from './build-options';
import { choose, requireCount, requireNoMore, requireOptions } from './checks';
import { chooseDevice } from './choose-device';
import { cl, decodeObject, isHandle } from './core';
import {
  type ArrayType,
  type HostArray,
  newArray,
  type PlainArray,
  requireElementType,
  type TypedArray,
  typeOfArray,
} from './elements';
import { refusal, withComputeErrors } from './errors';
import { arrayTypeOf, type ChannelArrays, createImageObject, type ImageOptions } from './images';
import { DeviceBuffer, DeviceImage } from './memory';
import { buildProgram, buildProgramAsync, type Code, Program } from './program';
import { Queue } from './queue';
import type { Requirement } from './requirements';
import { Resource } from './resource';
import type { ContextState } from './step';
import { isStruct, packStructs, type StructType } from './structs';
import type { TypedSource } from './typed-source';

export interface ContextOptions {
  /** The best device that has all of these is taken, from any back end that is allowed. */
  readonly requires?: readonly Requirement[] | undefined;
}

export interface QueueOptions {
  /** Lets commands that do not depend on each other overlap. A device that cannot do so runs them in order. */
  readonly outOfOrder?: boolean;
  readonly profiling?: boolean;
}

const deviceTypes = {
  gpu: CL.DEVICE_TYPE_GPU,
  cpu: CL.DEVICE_TYPE_CPU,
  accelerator: CL.DEVICE_TYPE_ACCELERATOR,
};

/** One device, and the maker of all other objects. Whatever takes a handle from another import retains it. */
export class Context extends Resource<ContextHandle> {
  readonly #contextState: ContextState;

  /** @param where The default is the first device. Of a context, its first device is used. */
  constructor(where?: keyof typeof deviceTypes | ContextOptions | DeviceHandle | ContextHandle) {
    const context = openContext(where);
    const contextState: ContextState = {
      context,
      device: context.devices[0]!,
      programs: new Map(),
    };
    super('context', context.handle, (handle) => {
      for (const program of contextState.programs.values()) program.dispose();
      contextState.programs.clear();
      cl.releaseContext(handle);
    });
    this.#contextState = contextState;
  }

  get device(): DeviceHandle {
    return this.#contextState.device.handle;
  }

  get deviceName(): string {
    return this.#contextState.device.info.DEVICE_NAME;
  }

  createQueue(options: QueueOptions | QueueHandle = {}): Queue {
    const { device } = this.#contextState;
    if (isHandle(options)) {
      const queue = withComputeErrors(() => decodeHostQueue(options));
      if (queue.device !== device) throw refusal('the queue is on another device', 'CL_INVALID_DEVICE');
      return new Queue(this.#contextState, this.#adopt(queue));
    }
    const { outOfOrder, profiling } = requireOptions(options, 'the options object', [
      'outOfOrder',
      'profiling',
    ]);
    const order = outOfOrder
      ? device.info.DEVICE_QUEUE_PROPERTIES & CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
      : 0;
    const handle = cl.createCommandQueue(
      this.handle,
      this.device,
      order | (profiling ? CL.QUEUE_PROFILING_ENABLE : 0),
    );
    return new Queue(this.#contextState, decodeObject(handle, QueueObject, 'queue'));
  }

  /** A copy of an array. */
  createBuffer<T extends TypedArray>(data: T): DeviceBuffer<PlainArray<T>>;
  /** So many zeros, or a view of a buffer that exists. */
  createBuffer<T extends TypedArray>(
    type: ArrayType<T>,
    content: number | MemoryHandle,
  ): DeviceBuffer<PlainArray<T>>;
  /** Structs: a copy of these objects, so many of zeros, or a view of a buffer that exists. */
  createBuffer<S extends object>(
    type: StructType<S>,
    content: readonly NoInfer<S>[] | number | MemoryHandle,
  ): DeviceBuffer<S[]>;
  createBuffer(first: TypedArray | ArrayType<HostArray>, ...others: unknown[]): DeviceBuffer<HostArray> {
    if (typeof first !== 'function') {
      const type = typeOfArray(first, 'data');
      requireNoMore(others, 'createBuffer(data)');
      return this.#bufferOf(type, first);
    }
    const type = requireElementType(first as ArrayType, 'type');
    const [content, ...surplus] = others;
    requireNoMore(surplus, 'createBuffer(type, length)');
    if (isStruct(type) && Array.isArray(content))
      return this.#bufferOf(type, packStructs(type, content, content.length, 'content'));
    if (!isHandle(content)) return this.#bufferOf(type, this.#zeros(type, requireCount(content, 'length')));
    const buffer = withComputeErrors(() => decodeBuffer(content, 'the handle'));
    if (buffer.size % type.BYTES_PER_ELEMENT !== 0) {
      throw refusal(`the buffer's ${buffer.size} bytes are not a whole number of ${type.name} elements`);
    }
    return new DeviceBuffer(this.#adopt(buffer), type);
  }

  createImage<Channel extends keyof ChannelArrays>(
    options: ImageOptions<Channel>,
  ): DeviceImage<PlainArray<ChannelArrays[Channel]>>;
  createImage(handle: MemoryHandle): DeviceImage;
  createImage(given: ImageOptions | MemoryHandle): DeviceImage {
    const image = isHandle(given)
      ? this.#adopt(withComputeErrors(() => decodeImage(given, 'the handle')))
      : createImageObject(this.handle, given);
    return new DeviceImage(image, arrayTypeOf(image));
  }

  /** @param code OpenCL C source, or the `binary` of an earlier program. */
  buildProgram<Names extends string = string>(
    code: string | Uint8Array,
    options?: BuildOptions,
  ): Program<Names>;
  /** @param source The default export of a module that `strictcl types` wrote. */
  buildProgram<Kernels extends object>(
    source: TypedSource<Kernels>,
    options?: BuildOptions,
  ): Program<string, Kernels>;
  /** Takes a program that is already built. */
  buildProgram<Names extends string = string>(handle: ProgramHandle): Program<Names>;
  buildProgram(code: Code | ProgramHandle, options?: BuildOptions): Program<string, object> {
    if (!isHandle(code)) return buildProgram(this.#liveHome(), code, options ?? {});
    if (options) throw refusal('a program that is already built takes no options');
    const program = decodeObject(code, ProgramObject, 'the handle');
    const build = program.devices.includes(this.#contextState.device)
      ? program.on(this.#contextState.device)
      : null;
    if (!build?.executable) {
      throw refusal(
        "the program has not been built for the context's device",
        'CL_INVALID_PROGRAM_EXECUTABLE',
      );
    }
    return new Program(this.#contextState, this.#adopt(program).handle, { options: build.options });
  }

  /** Keeps the event loop free. */
  buildProgramAsync<Names extends string = string>(
    code: string | Uint8Array,
    options?: BuildOptions & WaitOptions,
  ): Promise<Program<Names>>;
  buildProgramAsync<Kernels extends object>(
    source: TypedSource<Kernels>,
    options?: BuildOptions & WaitOptions,
  ): Promise<Program<string, Kernels>>;
  async buildProgramAsync(
    code: Code,
    options: BuildOptions & WaitOptions = {},
  ): Promise<Program<string, object>> {
    return buildProgramAsync(this.#liveHome(), code, options);
  }

  #liveHome(): ContextState {
    if (this.isDisposed) throw refusal('the context has been disposed', 'CL_INVALID_OPERATION');
    return this.#contextState;
  }

  #adopt<T extends CLObject & { readonly context: ContextObject }>(object: T): T {
    withComputeErrors(() => requireSameContext(this.#liveHome().context, object, 'the handle'));
    object.retain();
    return object;
  }

  #zeros(type: ArrayType, length: number): TypedArray {
    const most = Math.floor(
      this.#contextState.device.info.DEVICE_MAX_MEM_ALLOC_SIZE / type.BYTES_PER_ELEMENT,
    );
    if (length <= most) return sharedZeros(length * type.BYTES_PER_ELEMENT) ?? newArray(type, length);
    throw refusal(
      `length is ${length}, but a buffer holds at most ${most} ${type.name} elements`,
      'CL_INVALID_BUFFER_SIZE',
    );
  }

  #bufferOf(type: ArrayType, data: TypedArray): DeviceBuffer {
    if (data.length === 0) throw refusal('a buffer must have at least one element', 'CL_INVALID_BUFFER_SIZE');
    const handle = cl.createBuffer(this.handle, CL.MEM_COPY_HOST_PTR, data.byteLength, data);
    return new DeviceBuffer(decodeBuffer(handle, 'buffer'), type);
  }
}

function openContext(where: unknown): ContextObject {
  if (objectOfHandle(where) instanceof ContextObject) {
    cl.retainContext(where as ContextHandle);
    return decodeObject(where, ContextObject, 'where');
  }
  const device = isHandle(where) ? decodeObject(where, Device, 'where') : findDevice(where);
  return decodeObject(cl.createContext(null, [device.handle]), ContextObject, 'context');
}

function findDevice(kind: unknown): Device {
  if (Array.isArray(kind)) throw refusal('features go in an object: new Context({ requires: [...] })');
  if (isRecord(kind)) {
    const { requires = [] } = requireOptions<ContextOptions>(kind, 'the options object', ['requires']);
    return chooseDevice(requires);
  }
  const type = kind === undefined ? CL.DEVICE_TYPE_ALL : choose(deviceTypes, kind, 'the type of device');
  const platforms = withComputeErrors(allPlatforms);
  const [device] = platforms.flatMap((platform) => platform.devicesOfType(type));
  if (device) return device;
  const names = platforms.flatMap(({ devices }) => devices.map(({ info }) => info.DEVICE_NAME));
  throw refusal(
    `there is no ${kind ?? 'usable'} device, only: ${names.join(', ')}. STRICTCL_BACKEND chooses other back ends`,
    'CL_DEVICE_NOT_FOUND',
  );
}
