/** One variant of a kernel, as a WebAssembly module, and what its launches have cost. */
import { CLError } from '../../common/error';
import { volumeOf } from '../../common/size3';
import { emitWasm } from '../../compiler/back/wasm';
import type { WasmKernel, WasmVariant } from '../../compiler/back/wasm/interface';
import type { IrKernel, IrModule } from '../../compiler/ir/ir';
import type { KernelSignature } from '../../compiler/signature';
import { subGroupSizeOf } from '../../compiler/sub-group-size';
import type { Checks } from './checks/settings';
import type { NdRange } from './range';

/** Before V8 has optimised the code. */
const OPERATIONS_PER_MS = 1e6;
/** What the loops of a kernel that has yet to run are taken to multiply its work by. */
const ROUNDS_GUESSED = 32;
/** A launch that is sure to need no more runs at once, on the calling thread. */
const MAX_SMALL_OPERATIONS = 500_000;

let lastNumber = 0;

export class CompiledVariant {
  readonly number = ++lastNumber;
  readonly wasm: WasmKernel;
  readonly module: WebAssembly.Module;
  readonly signature: KernelSignature;
  readonly subGroupSize: number;
  readonly monitored: WasmVariant['monitored'];
  readonly largestMonitoredAccess: number;
  /** Whether the kernel sees the addresses of its buffers. */
  readonly usesAddresses: boolean;
  readonly prints: boolean;
  /** On one thread. */
  private msPerItem: number;

  constructor(
    kernel: IrKernel,
    readonly program: IrModule,
    variant: WasmVariant,
    readonly checks: Checks,
  ) {
    this.wasm = emitWasm(kernel, variant);
    const { bytes, sites, inputs, regions, cost } = this.wasm;
    this.module = compile(bytes);
    this.signature = kernel.signature;
    this.subGroupSize = subGroupSizeOf(kernel.signature, 0);
    this.monitored = variant.monitored;
    this.largestMonitoredAccess = variant.monitored
      ? sites.reduce((most, { size }) => Math.max(most, size), 0)
      : 0;
    this.usesAddresses = inputs.some(({ kind }) => kind === 'address');
    this.prints = regions.some(({ kind }) => kind === 'printf');
    this.msPerItem = (cost.operations * (cost.hasLoops ? ROUNDS_GUESSED : 1)) / OPERATIONS_PER_MS;
  }

  isSmall({ launch }: NdRange): boolean {
    const { operations, hasLoops } = this.wasm.cost;
    return !hasLoops && operations * volumeOf(launch.global) <= MAX_SMALL_OPERATIONS;
  }

  expectedMs({ launch }: NdRange): number {
    return this.msPerItem * volumeOf(launch.global);
  }

  noteTime(threadMs: number, items: number): void {
    this.msPerItem = threadMs / items;
  }
}

function compile(bytes: Uint8Array): WebAssembly.Module {
  try {
    return new WebAssembly.Module(bytes);
  } catch (error) {
    if (!(error instanceof WebAssembly.CompileError)) throw error;
    throw new CLError('CL_OUT_OF_RESOURCES', `V8 refuses the kernel's WebAssembly: ${error.message}`);
  }
}
