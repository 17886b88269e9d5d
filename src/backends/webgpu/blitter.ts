import { roundUp, volumeOf } from '../../common/size3';
import { BINDING_GRANULE } from '../../compiler/back/wgsl/interface';
import { endOf, type Footprint, isTight, tightFootprint } from '../formats/footprint';
import type { Allocator } from './allocator';
import { piecesOf } from './blit-pieces';
import {
  BLIT_GROUP_SIZE,
  BLIT_PARAMETER_WORDS,
  type BlitKind,
  blitPipeline,
  PATTERN_BYTES,
  wordsPerInvocation,
} from './blit-shader';
import { type GpuFootprint, inBuffer } from './gpu-footprint';
import type { Operations, Span } from './operations';
import type { Pipeline, Pipelines } from './pipelines';
import { type AdapterFacts, BINDING_ALIGNMENT } from './protocol';

/** Every adapter allows this many. */
const MAX_GROUPS = 65535;
/** From about this size, a shader copies several times as fast as NVIDIA's copy command. */
const LEAST_FOR_SHADER = 4 << 20;

/** Copies and fills any bytes on the GPU: with WebGPU's own commands where they serve, else with a shader. */
export class Blitter {
  private readonly compiled: Partial<Record<BlitKind, Pipeline>> = {};

  constructor(
    private readonly operations: Operations,
    private readonly pipelines: Pipelines,
    private readonly allocator: Allocator,
    private readonly adapter: AdapterFacts,
  ) {}

  /** Both have the same region, and no byte is in both. */
  copy(from: GpuFootprint, to: GpuFootprint): void {
    const size = volumeOf(to.region);
    const isWords = isTight(from) && isTight(to) && (from.offset | to.offset | size) % 4 === 0;
    const last = endOf(from) > endOf(to) ? from : to;
    if (from.buffer === to.buffer && endOf(last) <= this.adapter.maxBindingSize) {
      this.dispatch('within', [bindingFor(last, 0)], from, to);
    } else if (from.buffer === to.buffer) {
      this.allocator.scratch.lend(size, ({ buffer }) => {
        const between = inBuffer(buffer, 0, tightFootprint(to.region));
        this.copy(from, between);
        this.copy(between, to);
      });
    } else if (isWords && (this.adapter.software || size < LEAST_FOR_SHADER)) {
      this.operations.copy({ buffer: from.buffer, offset: from.offset, size }, to.buffer, to.offset);
    } else {
      for (const [source, target] of this.bindable([from, to] as const))
        this.dispatch(
          isWords ? 'words' : 'between',
          [bindingFor(target), bindingFor(source)],
          inBinding(source),
          inBinding(target),
        );
    }
  }

  /** The pattern's size is a power of two, and each row starts at a multiple of it. */
  fill(to: GpuFootprint, pattern: Uint8Array): void {
    const size = volumeOf(to.region);
    if (isTight(to) && (to.offset | size) % 4 === 0 && pattern.every((byte) => byte === 0)) {
      this.operations.clear({ buffer: to.buffer, offset: to.offset, size });
      return;
    }
    for (const [piece] of this.bindable([to] as const)) {
      const patternAt = 4 * this.dispatch('fill', [bindingFor(piece)], inBinding(piece), inBinding(piece));
      const { bytes } = this.operations.ring;
      for (let i = 0; i < PATTERN_BYTES; i++) bytes[patternAt + i] = pattern[i % pattern.length]!;
    }
  }

  /** A binding starts and ends a little outside the bytes that it is for. */
  private bindable<Sides extends readonly GpuFootprint[]>(sides: Sides): Iterable<Sides> {
    return piecesOf(sides, this.adapter.maxBindingSize - 2 * BINDING_ALIGNMENT);
  }

  /** Returns the word of the ring at which a fill's pattern goes. */
  private dispatch(kind: BlitKind, bindings: Span[], from: Footprint, to: Footprint): number {
    const { operations } = this;
    const [width, height, depth] = isTight(from) && isTight(to) ? [volumeOf(to.region), 1, 1] : to.region;
    // A row may start anywhere in a word.
    const wordsPerRow = Math.ceil((width + 3) / 4);
    const groups = Math.ceil((wordsPerRow * height * depth) / (BLIT_GROUP_SIZE * wordsPerInvocation(kind)));
    const layers = Math.ceil(groups / MAX_GROUPS);
    const parameterWords = BLIT_PARAMETER_WORDS + (kind === 'fill' ? PATTERN_BYTES / 4 : 0);
    const { id } = this.pipeline(kind);
    const at = operations.dispatch(id, [Math.ceil(groups / layers), layers, 1], bindings, parameterWords);
    operations.ring.words.set([width, height, depth, wordsPerRow, ...vectorOf(to), ...vectorOf(from)], at);
    return at + BLIT_PARAMETER_WORDS;
  }

  private pipeline(kind: BlitKind): Pipeline {
    const known = this.compiled[kind];
    if (known && this.pipelines.markUsed(known)) return known;
    this.compiled[kind] = this.pipelines.get(blitPipeline(kind), false);
    return this.compiled[kind];
  }
}

function bindingFor(footprint: GpuFootprint, start = footprint.offset - inBinding(footprint).offset): Span {
  return {
    buffer: footprint.buffer,
    offset: start,
    size: roundUp(endOf(footprint), BINDING_GRANULE) - start,
  };
}

function inBinding(footprint: Footprint): Footprint {
  return { ...footprint, offset: footprint.offset % BINDING_ALIGNMENT };
}

function vectorOf({ offset, rowPitch, slicePitch }: Footprint): number[] {
  return [offset, rowPitch, slicePitch, 0];
}
