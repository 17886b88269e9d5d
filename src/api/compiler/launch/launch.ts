import { type ParameterValues, writeParameters } from '../../../backends/webgpu/launch/parameters';
import type { Dispatch } from '../../../backends/webgpu/launch/range';
import { roundUp, volumeOf } from '../../../common/size3';
import type { IrModule } from '../../../compiler/ir/ir';
import { PRINTF_BUFFER_SIZE, printedBytes } from '../../../compiler/printf';
import { mismatch } from '../../compute/checks';
import { refusal } from '../../compute/errors';
import type { Binding } from '../translation';
import type { Pipeline } from './pipeline';
import {
  type CommandEncoder,
  createFilled,
  type Device,
  type DeviceBuffer,
  hasMethod,
  submit,
  Usage,
} from './webgpu';

/** A kernel with its range and arguments, which can be encoded any number of times. */
export interface Launch {
  /** Adds a compute pass, so none may be open. */
  encode(encoder: CommandEncoder): void;
  /** What `printf` wrote, the last time that the launch was submitted. */
  printed(): Promise<string>;
  /** Frees its own buffers. What has been submitted still runs. */
  destroy(): void;
}

/** @internal */
export interface LaunchPlan extends ParameterValues {
  /** By the numbers that `bindings` has for them. */
  readonly buffers: readonly DeviceBuffer[];
  /** One for each of the range's dispatches. */
  readonly pipelines: readonly Pipeline[];
}

/** @internal */
export class BoundLaunch implements Launch {
  private readonly owned: DeviceBuffer[] = [];
  private readonly packs: readonly DeviceBuffer[];
  private readonly bindGroups: readonly GPUBindGroup[];
  private printf: DeviceBuffer | undefined;
  private scratch: DeviceBuffer | undefined;
  private isDestroyed = false;

  constructor(
    private readonly device: Device,
    private readonly plan: LaunchPlan,
    private readonly module: () => IrModule,
  ) {
    this.packs = plan.bindings.packs.map(({ size }) => this.create(size));
    this.bindGroups = plan.range.dispatches.map((dispatch, at) => {
      const pipeline = plan.pipelines[at]!;
      const entries = pipeline.shader.bindings.map((each) => ({
        binding: each.binding,
        resource: this.resourceFor(each, pipeline, dispatch),
      }));
      return device.createBindGroup({ layout: pipeline.layout, entries });
    });
  }

  encode(encoder: CommandEncoder): void {
    this.requireAlive();
    if (!hasMethod(encoder, 'beginComputePass')) throw mismatch('encoder', 'a GPUCommandEncoder', encoder);
    const { bindings, buffers, range, pipelines } = this.plan;
    const packed = bindings.packs.flatMap(({ members }, at) =>
      members.map(({ cover, offset }) => ({
        cover,
        offset,
        own: buffers[cover.buffer]!,
        pack: this.packs[at]!,
      })),
    );
    for (const { cover, offset, own, pack } of packed)
      encoder.copyBufferToBuffer(own, cover.offset, pack, offset, sizeWithin(own, cover));
    if (this.printf) encoder.clearBuffer(this.printf);
    const pass = encoder.beginComputePass();
    for (const [at, { groups }] of range.dispatches.entries()) {
      pass.setPipeline(pipelines[at]!.pipeline);
      pass.setBindGroup(0, this.bindGroups[at]!);
      pass.dispatchWorkgroups(...groups);
    }
    pass.end();
    for (const { cover, offset, own, pack } of packed)
      if (cover.written) encoder.copyBufferToBuffer(pack, offset, own, cover.offset, sizeWithin(own, cover));
  }

  async printed(): Promise<string> {
    this.requireAlive();
    const { device, printf } = this;
    if (!printf) return '';
    const copy = device.createBuffer({ size: printf.size, usage: Usage.MAP_READ | Usage.COPY_DST });
    try {
      submit(device, (encoder) => encoder.copyBufferToBuffer(printf, 0, copy, 0, printf.size));
      await copy.mapAsync(Usage.MAP_READ);
      return new TextDecoder().decode(printedBytes(this.module(), new Uint8Array(copy.getMappedRange())));
    } finally {
      copy.destroy();
    }
  }

  destroy(): void {
    this.isDestroyed = true;
    for (const buffer of this.owned.splice(0)) buffer.destroy();
  }

  private requireAlive(): void {
    if (this.isDestroyed) throw refusal('the launch has been destroyed', 'CL_INVALID_OPERATION');
  }

  private resourceFor(
    binding: Binding,
    { shader, constants }: Pipeline,
    dispatch: Dispatch,
  ): GPUBufferBinding {
    const { plan } = this;
    switch (binding.holds) {
      case 'constants':
        return { buffer: constants! };
      case 'printf':
        this.printf ??= this.create(PRINTF_BUFFER_SIZE);
        return { buffer: this.printf };
      case 'scratch': {
        const size = volumeOf(dispatch.groups) * volumeOf(dispatch.localSize) * binding.bytesPerItem;
        if (!this.scratch || this.scratch.size < size) this.scratch = this.create(roundUp(size, 16));
        return { buffer: this.scratch };
      }
      case 'parameters': {
        const words = new Uint32Array(shader.parameterBlock.size / 4);
        const layout = { ...shader.parameterBlock, binding: binding.binding };
        writeParameters({ words, bytes: new Uint8Array(words.buffer) }, 0, layout, plan, dispatch);
        return { buffer: this.own(createFilled(this.device, words, Usage.UNIFORM)) };
      }
      default: {
        const { direct } = plan.bindings;
        const span = direct[binding.binding];
        if (!span) return { buffer: this.packs[binding.binding - direct.length]! };
        const buffer = plan.buffers[span.buffer]!;
        return { buffer, offset: span.offset, size: sizeWithin(buffer, span) };
      }
    }
  }

  private create(size: number): DeviceBuffer {
    return this.own(
      this.device.createBuffer({ size, usage: Usage.STORAGE | Usage.COPY_SRC | Usage.COPY_DST }),
    );
  }

  private own(buffer: DeviceBuffer): DeviceBuffer {
    this.owned.push(buffer);
    return buffer;
  }
}

/** @internal Plans round sizes up, as the back end pads its buffers. The user's may end sooner. */
export function sizeWithin(
  buffer: DeviceBuffer,
  span: { readonly offset: number; readonly size: number },
): number {
  return Math.min(span.size, buffer.size - span.offset);
}
