/** One variant of a kernel, as a WebAssembly module, and what its launches have cost. */
import { CLError } from '../../common/error';
import { volumeOf } from '../../common/size3';
import { emitWasm } from '../../compiler/back/wasm';
import type { WasmKernel, WasmVariant } from '../../compiler/back/wasm/interface';
import type { IrKernel, IrModule } from '../../compiler/ir/ir';
import { workUnder } from '../../compiler/proof';
import type { KernelSignature } from '../../compiler/signature';
import { subGroupSizeOf } from '../../compiler/sub-group-size';
import type { Checks } from './checks/settings';
import type { ContextAddresses } from './memory/addresses';
import type { NdRange } from './range';

/** Before V8 has optimised the code. */
const OPERATIONS_PER_MS = 1e6;
/** What the loops that have no bound are taken to multiply its work by. */
const ROUNDS_GUESSED = 32;

export interface PreparedLaunch {
  readonly variant: CompiledVariant;
  readonly range: NdRange;
  readonly addresses: ContextAddresses;
  /** Roughly how many operations it takes at most, which may be Infinity. */
  readonly work: number;
}

/** Such a launch runs at once, on the calling thread. */
export const isSmall = ({ work }: PreparedLaunch): boolean => work <= 500_000;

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
  private measured: { readonly msPerItem: number; readonly msPerOperation: number } | null = null;

  constructor(
    kernel: IrKernel,
    readonly program: IrModule,
    variant: WasmVariant,
    readonly checks: Checks,
  ) {
    this.wasm = emitWasm(kernel, variant);
    const { bytes, sites, inputs, regions } = this.wasm;
    this.module = compile(bytes);
    this.signature = kernel.signature;
    this.subGroupSize = subGroupSizeOf(kernel.signature, 0);
    this.monitored = variant.monitored;
    this.largestMonitoredAccess = variant.monitored
      ? sites.reduce((most, { size }) => Math.max(most, size), 0)
      : 0;
    this.usesAddresses = inputs.some(({ kind }) => kind === 'address');
    this.prints = regions.some(({ kind }) => kind === 'printf');
  }

  /** See `PreparedLaunch.work`. Null if the launch needs checks that this code lacks. */
  workFor({ launch, numberFor }: NdRange): number | null {
    const { proof, cost } = this.wasm;
    const each = proof ? workUnder(proof, numberFor) : cost.hasLoops ? Infinity : cost.operations;
    return each && each * volumeOf(launch.global);
  }

  get hasRun(): boolean {
    return this.measured !== null;
  }

  /** On one thread. */
  expectedMs({ range, work }: PreparedLaunch): number {
    const items = volumeOf(range.launch.global);
    if (work < Infinity) return work * (this.measured?.msPerOperation || 1 / OPERATIONS_PER_MS);
    return (
      items * (this.measured?.msPerItem ?? (this.wasm.cost.operations * ROUNDS_GUESSED) / OPERATIONS_PER_MS)
    );
  }

  noteTime(threadMs: number, { range, work }: PreparedLaunch): void {
    this.measured = { msPerItem: threadMs / volumeOf(range.launch.global), msPerOperation: threadMs / work };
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
