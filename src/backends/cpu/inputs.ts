/** Writes what a kernel's module reads of its launch. */
import { Fixed, INPUT_SIZE, type InputSource, type WasmKernel } from '../../compiler/back/wasm/interface';
import type { ContextAddresses } from './memory/addresses';
import { type Arena, arena } from './memory/arena';
import { offsetOf } from './memory/pointer-map';
import { type RegionMemory, storedMemoryOf } from './memory/regions';
import type { Workspace } from './memory/workspace';
import type { NdRange } from './range';

export interface BoundLaunch {
  readonly wasm: WasmKernel;
  readonly range: NdRange;
  readonly workspace: Workspace;
  /** By slot. */
  readonly memories: readonly RegionMemory[];
  readonly addresses: ContextAddresses;
}

/** The kernel whose vectors each arena holds. */
const loaded = new WeakMap<Arena, WasmKernel>();

export function writeInputs(bound: BoundLaunch): void {
  const { wasm, range } = bound;
  const home = arena();
  const { view } = home;
  if (loaded.get(home) !== wasm) home.bytesAt(Fixed.vectors, wasm.vectors.length).set(wasm.vectors);
  loaded.set(home, wasm);
  wasm.inputs.forEach((source, index) => {
    const address = Fixed.inputs + index * INPUT_SIZE;
    if (source.kind !== 'argument') {
      view.setUint32(address, wordOf(source, bound), true);
      return;
    }
    const { bytes } = range.launch.arguments[source.index] as { bytes: Uint8Array };
    for (let at = 0; at < INPUT_SIZE; at++) view.setUint8(address + at, bytes[source.offset + at] ?? 0);
  });
}

function wordOf(source: Exclude<InputSource, { kind: 'argument' }>, bound: BoundLaunch): number {
  const { range, workspace, memories, addresses } = bound;
  switch (source.kind) {
    case 'frames':
      return workspace.frames;
    case 'frameSize':
      return bound.wasm.frameSize;
    case 'base': {
      const { space, address } = memories[source.slot]!;
      return space === 'local' ? workspace.offsets[source.slot]! : (address ?? 0);
    }
    case 'room': {
      const { size, writable } = memories[source.slot]!;
      return Math.max(0, (source.writes ? writable : size) - source.span + 1);
    }
    case 'address': {
      const argument = range.launch.arguments[source.index]!;
      const stored = storedMemoryOf(argument);
      return stored ? addresses.addressOf(stored) + offsetOf(argument) : 0;
    }
    default:
      return range.numberFor(source);
  }
}
