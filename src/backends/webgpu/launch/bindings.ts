/** Decides through which binding a kernel reaches each of its buffers and images. */
import { CLError } from '../../../common/error';
import { roundUp } from '../../../common/size3';
import { BINDING_GRANULE } from '../../../compiler/back/wgsl/interface';
import type { KernelFacts } from '../../../compiler/specialisation';
import type { Span } from '../operations';

/** The part of one GPU buffer that covers all the arguments within it. */
interface Cover extends Span {
  readonly written: boolean;
}

/** Covers that are copied into one scratch buffer for the launch, because the adapter binds too few. */
export interface Pack {
  readonly size: number;
  readonly members: readonly { readonly cover: Cover; readonly offset: number }[];
}

/** A buffer or image argument. */
export interface Memory extends Span {
  /** Whether it is only a part of what its GPU buffer holds. */
  readonly isPart: boolean;
}

interface Place {
  readonly binding: number;
  readonly offset: number;
  /** These two are as in `Placement`. */
  readonly bounded: boolean;
  readonly split?: number;
}

export interface BindingPlan {
  /** The first bindings. */
  readonly direct: readonly Span[];
  /** The rest. */
  readonly packs: readonly Pack[];
  /** By argument: null unless the kernel accesses memory through it. */
  readonly places: readonly (Place | null)[];
}

/** @param memories By argument, null for all but buffers and images. */
export function planBindings(
  memories: readonly (Memory | null)[],
  access: KernelFacts['access'],
  maxBindings: number,
  maxBindingSize: number,
): BindingPlan {
  const accessed = memories.map((memory, index) => (access[index] === 'none' ? null : memory));
  const covers = coversOf(accessed, access);
  const secondHalves = covers.filter(({ size }) => size > maxBindingSize).length;
  const packs =
    covers.length + secondHalves > maxBindings
      ? packExcess(covers, secondHalves, maxBindings, maxBindingSize)
      : [];
  const unpacked =
    packs.length === 0 ? covers : covers.filter((cover) => !packs.some((pack) => memberOf(pack, cover)));
  const direct = secondHalves === 0 ? unpacked : unpacked.flatMap((cover) => splitAt(maxBindingSize, cover));
  const places = accessed.map((memory) => memory && placeOf(memory, direct, packs));
  return { direct, packs, places };
}

/** Memory objects start at multiples of the binding alignment, so covers do. */
function coversOf(memories: readonly (Span | null)[], access: KernelFacts['access']): Cover[] {
  const covers: Cover[] = [];
  for (let index = 0; index < memories.length; index++) {
    const memory = memories[index];
    if (!memory) continue;
    const found = covers.findIndex((cover) => cover.buffer === memory.buffer);
    const earlier = found < 0 ? null : covers[found]!;
    const offset = Math.min(memory.offset, earlier?.offset ?? memory.offset);
    const end = Math.max(memory.offset + memory.size, earlier ? earlier.offset + earlier.size : 0);
    covers[found < 0 ? covers.length : found] = {
      buffer: memory.buffer,
      offset,
      size: roundUp(end - offset, BINDING_GRANULE),
      written: access[index] === 'write' || (earlier?.written ?? false),
    };
  }
  return covers;
}

function splitAt(first: number, { buffer, offset, size }: Span): Span[] {
  if (size <= first) return [{ buffer, offset, size }];
  return [
    { buffer, offset, size: first },
    { buffer, offset: offset + first, size: size - first },
  ];
}

/** Takes the smallest, for they cost least to copy, and among equals those that need no copying back. */
function packExcess(
  covers: readonly Cover[],
  secondHalves: number,
  maxBindings: number,
  maxBindingSize: number,
): Pack[] {
  const candidates = covers.toSorted((a, b) => a.size - b.size || Number(a.written) - Number(b.written));
  const packs: { size: number; members: Pack['members'][number][] }[] = [];
  let bindings = covers.length + secondHalves;
  for (const cover of candidates) {
    if (bindings <= maxBindings || cover.size > maxBindingSize) break;
    let pack = packs.at(-1);
    if (pack && pack.size + cover.size <= maxBindingSize) {
      bindings--;
    } else {
      pack = { size: 0, members: [] };
      packs.push(pack);
    }
    pack.members.push({ cover, offset: pack.size });
    pack.size += cover.size;
  }
  if (bindings <= maxBindings) return packs;
  throw new CLError(
    'CL_OUT_OF_RESOURCES',
    `the kernel uses ${covers.length} buffers, which do not fit the adapter's ${maxBindings} bindings of ` +
      `${maxBindingSize} bytes`,
  );
}

function memberOf(pack: Pack, { buffer }: Span): Pack['members'][number] | undefined {
  return pack.members.find(({ cover }) => cover.buffer === buffer);
}

function placeOf(memory: Memory, direct: readonly Span[], packs: readonly Pack[]): Place {
  const binding = direct.findIndex(({ buffer }) => buffer === memory.buffer);
  if (binding >= 0) {
    const first = direct[binding]!;
    const place = { binding, offset: memory.offset - first.offset, bounded: memory.isPart };
    return direct[binding + 1]?.buffer === memory.buffer
      ? { ...place, bounded: true, split: first.size }
      : place;
  }
  const index = packs.findIndex((pack) => memberOf(pack, memory));
  const { cover, offset } = memberOf(packs[index]!, memory)!;
  return { binding: direct.length + index, offset: offset + memory.offset - cover.offset, bounded: true };
}
