/** Decides how each launch of a kernel runs, with the `webgpu` back end's own planning. */
import type { BufferAddresses } from '../../../backends/translating/addresses';
import { type BindingPlan, planBindings } from '../../../backends/webgpu/launch/bindings';
import type { RangePlan } from '../../../backends/webgpu/launch/range';
import { type NDRange, volumeOf } from '../../../common/size3';
import type { IrModule } from '../../../compiler/ir/ir';
import type { KernelSignature } from '../../../compiler/signature';
import { refusal, withComputeErrors } from '../../compute/errors';
import type * as compute from '../../compute/range';
import type { Shape } from '../specialisation';
import { type Argument, type Decoded, decodeArgument } from './arguments';
import { BoundLaunch, type Launch, type LaunchPlan, sizeWithin } from './launch';
import { planGroups, rangeOf } from './range';
import type { Variants } from './variants';
import { type Device, type DeviceBuffer, submit, Usage } from './webgpu';

export interface Kernel {
  /** Submits a launch at once, and resolves when it has run. What it prints goes to the console. */
  run(range: compute.Range | compute.NDRange, ...args: Argument[]): Promise<void>;
  /** For an encoder of your own. Values are copied now. */
  bind(range: compute.Range | compute.NDRange, ...args: Argument[]): Launch;
}

/** @internal What the programs of a device share. */
export interface DeviceState {
  /** So that a pointer which one program stores is good in another. */
  readonly addresses: BufferAddresses;
  /** Why the device was lost. WebGPU then lets every call succeed, and does nothing. */
  loss: string | null;
}

/** @internal What the kernels of a program share. */
export interface ProgramState {
  readonly device: Device;
  readonly globals: DeviceBuffer | null;
  readonly shared: DeviceState;
  readonly hasChosenLocalSize: boolean;
  module(): IrModule;
}

const ERROR_SCOPES = ['validation', 'out-of-memory', 'internal'] as const;

/** @internal */
export class DeviceKernel implements Kernel {
  constructor(
    private readonly program: ProgramState,
    private readonly signature: KernelSignature,
    private readonly variants: Variants,
  ) {}

  readonly run: Kernel['run'] = async (range, ...args) => {
    const { device } = this.program;
    let launch: Launch | undefined;
    let errors: Promise<GPUError | null>[];
    for (const scope of ERROR_SCOPES) device.pushErrorScope(scope);
    try {
      const bound = this.bind(range, ...args);
      launch = bound;
      submit(device, (encoder) => bound.encode(encoder));
    } finally {
      errors = ERROR_SCOPES.map(() => device.popErrorScope());
    }
    try {
      const [text, , ...found] = await Promise.all([
        launch.printed(),
        device.queue.onSubmittedWorkDone(),
        ...errors,
      ]);
      const { loss } = this.program.shared;
      if (loss !== null) throw refusal(`the device was lost: ${loss}`, 'CL_OUT_OF_RESOURCES');
      const error = found.find(Boolean);
      if (error)
        throw refusal(
          `WebGPU refused kernel "${this.signature.name}": ${error.message.trimEnd()}`,
          'CL_OUT_OF_RESOURCES',
        );
      if (text) console.log(text.replace(/\n$/, ''));
    } finally {
      launch.destroy();
    }
  };

  readonly bind: Kernel['bind'] = (range, ...args) =>
    withComputeErrors(() => {
      const plan = this.plan(rangeOf(range), this.decode(args));
      return new BoundLaunch(this.program.device, plan, this.program.module);
    });

  private decode(args: readonly unknown[]): Decoded[] {
    const { name, parameters } = this.signature;
    const { device, globals } = this.program;
    if (args.length !== parameters.length) {
      const names = parameters.map((parameter) => parameter.name).join(', ');
      const reason = `kernel "${name}" takes the ${parameters.length} arguments (${names}) after its range, but is given ${args.length}`;
      throw refusal(reason, 'CL_INVALID_KERNEL_ARGS');
    }
    const alignment = device.limits.minStorageBufferOffsetAlignment;
    const decoded = parameters.map((each, at) =>
      decodeArgument(each, args[at], `argument "${each.name}"`, alignment),
    );
    if (globals)
      decoded.push({
        facts: { kind: 'buffer' },
        memory: { buffer: globals, offset: 0, size: globals.size, image: null },
      });
    return decoded;
  }

  private plan(ndRange: NDRange, args: readonly Decoded[]): LaunchPlan {
    const { device, hasChosenLocalSize } = this.program;
    const { translated } = this.variants;
    const memories = args.map(({ memory }) => memory ?? null);
    const buffers = [...new Set(memories.flatMap((memory) => memory?.buffer ?? []))];
    const range: RangePlan =
      volumeOf(ndRange.global) === 0
        ? NO_WORK
        : planGroups(ndRange, this.signature, translated, hasChosenLocalSize, device);

    const { usesPrintf, spillSize } = translated.planning;
    const hasStorageTables = translated.bindings.some(
      ({ holds, type }) => holds === 'constants' && type !== 'uniform',
    );
    const reserved = Number(usesPrintf) + Number(spillSize > 0) + Number(hasStorageTables);
    const bindings = this.planBindings(
      args,
      buffers,
      device.limits.maxStorageBuffersPerShaderStage - reserved,
    );
    const facts = args.map((each) => each.facts);
    const pipelines = range.dispatches.map(({ localSize }) =>
      this.pipelineFor({ localSize, partial: range.partial, arguments: facts }, bindings, buffers),
    );

    const values = args.map(({ facts: given, bytes }) =>
      bytes
        ? ({ kind: 'value', bytes } as const)
        : given.kind === 'local'
          ? given
          : ({ kind: 'memory' } as const),
    );
    const usesAddresses = pipelines.some(({ shader }) =>
      shader.parameterBlock.fields.some(({ source }) => source.kind === 'address'),
    );
    const { addresses: space } = this.program.shared;
    if (usesAddresses) space.place(buffers);
    const addresses = memories.map((memory) =>
      usesAddresses && memory ? space.baseOf(memory.buffer) + memory.offset : 0,
    );
    return {
      launch: { ...ndRange, arguments: values },
      range,
      memories,
      bindings,
      addresses,
      buffers,
      pipelines,
    };
  }

  private planBindings(
    args: readonly Decoded[],
    buffers: readonly DeviceBuffer[],
    maxBindings: number,
  ): BindingPlan {
    const { limits } = this.program.device;
    const { name } = this.signature;
    const most = limits.maxStorageBufferBindingSize - (limits.maxStorageBufferBindingSize % 256);
    const memories = args.map(({ memory }) => {
      if (!memory) return null;
      // The library keeps an image's accesses within it.
      const isPart = !memory.image && memory.size < memory.buffer.size;
      return { ...memory, buffer: buffers.indexOf(memory.buffer), isPart };
    });
    const plan = planBindings(memories, this.variants.translated.planning.access, maxBindings, most);
    if (plan.direct.some(({ size }) => size > most)) {
      const reason = `kernel "${name}" is given over ${2 * most} bytes of one buffer. Raise the device's maxStorageBufferBindingSize`;
      throw refusal(reason, 'CL_OUT_OF_RESOURCES');
    }
    for (const { cover } of plan.packs.flatMap(({ members }) => members)) {
      const needed = Usage.COPY_SRC | (cover.written ? Usage.COPY_DST : 0);
      if ((buffers[cover.buffer]!.usage & needed) === needed) continue;
      throw refusal(
        `kernel "${name}" uses more buffers than the device binds, so some must be copied into one. Give them ` +
          'COPY_SRC and COPY_DST, or raise maxStorageBuffersPerShaderStage',
        'CL_OUT_OF_RESOURCES',
      );
    }
    return plan;
  }

  /** A buffer that ends within one of the shader's vectors needs a shader that reads it in words. */
  private pipelineFor(
    shape: Omit<Shape, 'placements'>,
    { places, direct }: BindingPlan,
    buffers: readonly DeviceBuffer[],
  ) {
    const placements = places.map((place) => place && { ...place, offset: place.offset > 0 });
    const { bindings } = this.variants.shaderFor({ ...shape, placements });
    const isRagged = (binding: number): boolean => {
      const [span, described] = [direct[binding], bindings[binding]!];
      return (
        !!span &&
        described.holds === 'argument' &&
        sizeWithin(buffers[span.buffer]!, span) % described.elementSize !== 0
      );
    };
    const fitted = placements.map((place) =>
      place && isRagged(place.split ? place.binding + 1 : place.binding)
        ? { ...place, inWords: true }
        : place,
    );
    return this.variants.pipelineFor({ ...shape, placements: fitted });
  }
}

const NO_WORK: RangePlan = {
  enqueuedLocalSize: [1, 1, 1],
  numGroups: [0, 0, 0],
  padded: false,
  partial: false,
  folded: false,
  dispatches: [],
};
