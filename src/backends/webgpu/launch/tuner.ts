/**
 * Compiles a kernel again, in the background, for the sizes and integer arguments that it keeps being launched with.
 * Launches use the plain variant until that is ready, and whenever they differ.
 */
import { volumeOf } from '../../../common/size3';
import type { WgslKernel } from '../../../compiler/back/wgsl/interface';
import type { KernelParameter } from '../../../compiler/signature';
import type { Tuning } from '../../../compiler/specialisation';
import { milliseconds } from '../../../host/clock';
import type { KernelArgument, Launch } from '../../command';
import type { KernelSource } from '../../translating/executable';
import type { Gpu } from '../gpu';
import type { GpuMemory } from '../memory';
import { planRange, type RangePlan } from './range';
import { describePipeline, type Origin, suits, type Variant, variantOf } from './variant';

/** A smaller launch takes a GPU no longer than starting it does. */
const MIN_ITEMS = 2 ** 14;
/** A shape must have been launched so often, and for so long, to be worth a compilation. */
const PATIENCE = { launches: 8, milliseconds: 100 };
/** For each kernel. */
const MAX_COMPILATIONS = 8;
const MAX_SHAPES = 32;
/** In characters of WGSL. An exit must wait for the driver, and larger kernels gain little. */
const MAX_CODE_LENGTH = 150_000;

const IMAGE_SIZES = ['width', 'height', 'depth', 'arraySize', 'rowPitch', 'slicePitch'] as const;

export interface Tuned {
  readonly range: RangePlan;
  readonly variants: readonly [Variant];
}

/** The launches of one variant over one range. */
interface Shape {
  readonly plain: Variant;
  /** By argument: the numbers that all those launches had, or null. */
  readonly steady: (readonly number[] | null)[];
  launches: number;
  since: number;
  /** Gives the tuned variant, undefined until that is ready, or null if there will be none. */
  poll: (() => Tuned | null | undefined) | null;
}

export class Tuner {
  private readonly shapes = new Map<string, Shape>();
  private readonly compiled: Variant[] = [];
  private compilations = 0;
  private last: { readonly range: RangePlan; readonly shape: Shape } | null = null;

  constructor(
    private readonly gpu: Gpu,
    private readonly kernel: KernelSource,
  ) {}

  /** Undefined if a later launch like this one may get a tuned variant, and null if none will. */
  find(launch: Launch, range: RangePlan, plain: Variant): Tuned | null | undefined {
    const { tuning, pipelines } = this.gpu;
    const isEager = tuning === 'eager';
    if (tuning === 'off' || (!isEager && volumeOf(launch.global) < MIN_ITEMS)) return null;
    if (range.partial || plain.usesPrintf || plain.spillSize > 0 || plain.codeLength > MAX_CODE_LENGTH)
      return null;

    const shape = this.shapeOf(launch, range, plain);
    if (!this.isSteady(shape, launch.arguments)) Object.assign(shape, { launches: 0, poll: null });
    if (!shape.poll) {
      if (this.compilations >= MAX_COMPILATIONS) return null;
      if (shape.launches++ === 0) shape.since = milliseconds();
      const isDue =
        shape.launches >= PATIENCE.launches && milliseconds() - shape.since >= PATIENCE.milliseconds;
      if (!isDue && !isEager) return undefined;
      shape.poll = this.compile(launch, range, shape);
    }
    const tuned = shape.poll();
    if (!tuned) return tuned;
    const [variant] = tuned.variants;
    return suits(variant, launch, range) && pipelines.markUsed(variant.pipeline) ? tuned : null;
  }

  retire(): void {
    for (const { pipeline } of this.compiled) this.gpu.pipelines.retire(pipeline);
  }

  private shapeOf(launch: Launch, range: RangePlan, plain: Variant): Shape {
    if (this.last?.range === range && this.last.shape.plain === plain) return this.last.shape;
    const key = `${plain.pipeline.id} ${launch.global} ${launch.local}`;
    let shape = this.shapes.get(key);
    if (shape?.plain !== plain) {
      const { parameters } = this.kernel.signature;
      const steady = launch.arguments.map((each, at) =>
        canBeFixed(parameters[at]!) ? numbersIn(each) : null,
      );
      shape = { plain, steady, launches: 0, since: 0, poll: null };
    }
    // The latest go last, so that a range which keeps changing does not push out one that keeps coming.
    this.shapes.delete(key);
    this.shapes.set(key, shape);
    if (this.shapes.size > MAX_SHAPES) this.shapes.delete(this.shapes.keys().next().value!);
    this.last = { range, shape };
    return shape;
  }

  /** An argument that has changed once is never fixed again. */
  private isSteady({ steady }: Shape, args: readonly KernelArgument[]): boolean {
    let isSame = true;
    for (let at = 0; at < steady.length; at++) {
      const argument = args[at]!;
      const now = steady[at] && (argument.kind === 'value' ? argument.bytes : numbersIn(argument));
      if (!steady[at] || steady[at]!.every((number, index) => number === now![index])) continue;
      steady[at] = null;
      isSame = false;
    }
    return isSame;
  }

  private compile(launch: Launch, range: RangePlan, { plain, steady }: Shape): NonNullable<Shape['poll']> {
    const { gpu, kernel } = this;
    this.compilations++;
    const isEager = gpu.tuning === 'eager';
    const isImage = (at: number): boolean => kernel.signature.parameters[at]!.kind === 'image';
    const tuning: Tuning = {
      globalSize: launch.global,
      values: steady.map((numbers, at) => (isImage(at) ? null : numbers)),
      images: steady.map((numbers, at) =>
        numbers && isImage(at)
          ? Object.fromEntries(IMAGE_SIZES.map((name, index) => [name, numbers[index]]))
          : null,
      ),
      mayRegroup: !kernel.facts.observesGroups,
      isEager,
    };
    const origin = { ...plain, order: { ...plain.order, variant: { ...plain.order.variant, tuning } } };
    const order = { ...origin.order, launch, localSize: range.enqueuedLocalSize };
    const translated = isEager ? () => kernel.translate(order, false) : kernel.translateAside(order);
    let tuned: Tuned | null | undefined;
    return () => {
      if (tuned === undefined) {
        const wgsl = translated();
        tuned = wgsl && this.tunedOf(wgsl, launch, range, origin);
      }
      if (!tuned) return tuned;
      const isCompiled = gpu.pipelines.isCompiledAside(tuned.variants[0].pipeline, isEager);
      return isCompiled ? tuned : isCompiled === false ? null : undefined;
    };
  }

  private tunedOf(wgsl: WgslKernel, launch: Launch, range: RangePlan, origin: Origin): Tuned | null {
    const { pipelines, adapter } = this.gpu;
    const pipeline = wgsl.code.length <= MAX_CODE_LENGTH && pipelines.getAside(describePipeline(wgsl));
    if (!pipeline) return null;
    const variant = variantOf(wgsl, pipeline, origin);
    this.compiled.push(variant);
    const isRegrouped = volumeOf(wgsl.groupSize) !== volumeOf(range.enqueuedLocalSize);
    const { dispatches } = isRegrouped
      ? planRange({ ...launch, local: wgsl.groupSize }, false, adapter)
      : range;
    return { range: { ...range, dispatches }, variants: [variant] };
  }
}

const canBeFixed = ({ kind, layout }: KernelParameter): boolean =>
  kind === 'image' ||
  (kind === 'value' && layout?.kind === 'scalar' && !/float|double|half/.test(layout.name));

function numbersIn(argument: KernelArgument): number[] | null {
  if (argument.kind === 'value') return [...argument.bytes];
  const image = argument.kind === 'memory' && (argument.memory as GpuMemory | null)?.image;
  return image ? IMAGE_SIZES.map((name) => image[name]) : null;
}
