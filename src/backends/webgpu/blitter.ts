import { roundUp, type Size3, volumeOf } from '../../common/size3';
import { BINDING_GRANULE } from './allocator';
import {
  BLIT_GROUP_SIZE,
  BLIT_PARAMETER_WORDS,
  type BlitKind,
  blitPipeline,
  PATTERN_BYTES,
} from './blit-shader';
import type { Operations, Span } from './operations';
import type { Pipeline, Pipelines } from './pipelines';
import { endOf, isTight, type Rows } from './rect';

/** Every adapter allows this many. */
const MAX_GROUPS = 65535;

/** Rows within a GPU buffer. */
export interface GpuRows extends Rows {
  readonly buffer: number;
}

/** Copies and fills any bytes on the GPU: with WebGPU's own commands where they can, else with a shader. */
export class Blitter {
  private readonly compiled: Partial<Record<BlitKind, Pipeline>> = {};

  constructor(
    private readonly operations: Operations,
    private readonly pipelines: Pipelines,
  ) {}

  /** No byte may be in both rectangles. */
  copy(from: GpuRows, to: GpuRows, region: Size3): void {
    const size = volumeOf(region);
    const tight = isTight(from, region) && isTight(to, region);
    const extent: Size3 = tight ? [size, 1, 1] : region;
    if (from.buffer === to.buffer) {
      const end = Math.max(endOf(from, region), endOf(to, region));
      this.dispatch('within', [bindingUpTo(to, end)], from, to, extent);
    } else if (tight && (from.offset | to.offset | size) % 4 === 0) {
      this.operations.copy({ buffer: from.buffer, offset: from.offset, size }, to.buffer, to.offset);
    } else {
      const bindings = [bindingUpTo(to, endOf(to, region)), bindingUpTo(from, endOf(from, region))];
      this.dispatch('between', bindings, from, to, extent);
    }
  }

  /** The pattern's size is a power of two, and each row starts at a multiple of it. */
  fill(to: GpuRows, region: Size3, pattern: Uint8Array): void {
    const size = volumeOf(region);
    const tight = isTight(to, region);
    if (tight && (to.offset | size) % 4 === 0 && pattern.every((byte) => byte === 0)) {
      this.operations.clear({ buffer: to.buffer, offset: to.offset, size });
      return;
    }
    const end = this.dispatch(
      'fill',
      [bindingUpTo(to, endOf(to, region))],
      to,
      to,
      tight ? [size, 1, 1] : region,
    );
    for (let i = 0; i < PATTERN_BYTES; i++)
      this.operations.ring.bytes[end * 4 + i] = pattern[i % pattern.length]!;
  }

  /** Returns where in the ring a fill's pattern goes. */
  private dispatch(
    kind: BlitKind,
    bindings: Span[],
    from: Rows,
    to: Rows,
    [width, height, depth]: Size3,
  ): number {
    // A row may start anywhere in a word.
    const wordsPerRow = Math.ceil((width + 3) / 4);
    const groups = Math.ceil((wordsPerRow * height * depth) / BLIT_GROUP_SIZE);
    const layers = Math.ceil(groups / MAX_GROUPS);
    const parameterWords = BLIT_PARAMETER_WORDS + (kind === 'fill' ? PATTERN_BYTES / 4 : 0);
    const { id } = this.pipeline(kind);
    const at = this.operations.dispatch(
      id,
      [Math.ceil(groups / layers), layers, 1],
      bindings,
      parameterWords,
    );
    const vectorOf = ({ offset, rowPitch, slicePitch }: Rows) => [offset, rowPitch, slicePitch, 0];
    this.operations.ring.words.set(
      [width, height, depth, wordsPerRow, ...vectorOf(to), ...vectorOf(from)],
      at,
    );
    return at + BLIT_PARAMETER_WORDS;
  }

  private pipeline(kind: BlitKind): Pipeline {
    const known = this.compiled[kind];
    if (known && this.pipelines.markUsed(known)) return known;
    this.compiled[kind] = this.pipelines.get(blitPipeline(kind), 'the shader for copies and fills');
    return this.compiled[kind];
  }
}

function bindingUpTo({ buffer }: GpuRows, end: number): Span {
  return { buffer, offset: 0, size: roundUp(end, BINDING_GRANULE) };
}

/** Bytes that follow one another, as a rectangle's place. */
export function runAt(buffer: number, offset: number, [width, height]: Size3): GpuRows {
  return { buffer, offset, rowPitch: width, slicePitch: width * height };
}
