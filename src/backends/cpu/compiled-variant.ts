/** One variant of a kernel, as a WebAssembly module, and what its launches have cost. */
import { CLError } from '../../common/error';
import { volumeOf } from '../../common/size3';
import type { WasmKernel, WasmVariant } from '../../compiler/back/wasm/interface';
import { ProofCheck } from '../../compiler/proof';
import type { KernelSignature } from '../../compiler/signature';
import type { KernelFacts } from '../../compiler/specialisation';
import { subGroupSizeOf } from '../../compiler/sub-group-size';
import type { Checks } from '../translating/check-settings';
import type { KernelSource } from '../translating/executable';
import type { Printing } from '../translating/recipe';
import type { ContextAddresses } from './memory/addresses';
import { storagesOf } from './memory/pointer-map';
import { isShared } from './memory/stand-ins';
import type { NdRange } from './range';

/** Before V8 has optimised the code. */
const OPERATIONS_PER_MS = 1e6;
/** What the loops that have no bound are taken to multiply its work by. */
const ROUNDS_GUESSED = 32;
const MAX_SMALL_WORK = 500_000;

export interface PreparedLaunch {
  readonly variant: CompiledVariant;
  readonly range: NdRange;
  readonly addresses: ContextAddresses;
  readonly access: KernelFacts['access'];
  /** Roughly how many operations it takes at most, which may be Infinity. */
  readonly work: number;
}

/**
 * Whether the calling thread runs a launch as soon as its turn comes: if it is small, calls that thread at each access, or
 * must not overlap with the program's own use of shared virtual memory.
 */
export const runsOnCaller = ({ work, variant, range }: PreparedLaunch): boolean =>
  work <= MAX_SMALL_WORK || variant.monitored !== undefined || storagesOf(range.launch).some(isShared);

let lastNumber = 0;

export class CompiledVariant {
  readonly number = ++lastNumber;
  readonly module: WebAssembly.Module;
  readonly signature: KernelSignature;
  readonly subGroupSize: number;
  readonly printing: Printing;
  readonly largestMonitoredAccess: number;
  /** Whether the kernel sees the addresses of its buffers. */
  readonly usesAddresses: boolean;
  readonly prints: boolean;
  hasRun = false;
  private readonly proof: ProofCheck | null;
  private msPerOperation = 1 / OPERATIONS_PER_MS;

  constructor(
    kernel: KernelSource,
    readonly wasm: WasmKernel,
    readonly monitored: WasmVariant['monitored'],
    readonly checks: Checks,
  ) {
    const { bytes, sites, inputs, regions } = this.wasm;
    this.module = compile(bytes);
    this.signature = kernel.signature;
    this.subGroupSize = subGroupSizeOf(kernel.signature, 0);
    this.printing = kernel.printing;
    this.proof = wasm.proof && new ProofCheck(wasm.proof);
    this.largestMonitoredAccess = monitored ? sites.reduce((most, { size }) => Math.max(most, size), 0) : 0;
    this.usesAddresses = inputs.some(({ kind }) => kind === 'address');
    this.prints = regions.some(({ kind }) => kind === 'printf');
  }

  /** See `PreparedLaunch.work`. Null if the launch needs checks that this code lacks. */
  workFor({ launch, numberFor }: NdRange): number | null {
    const [{ proof }, { cost }] = [this, this.wasm];
    const each = proof ? proof.workUnder(numberFor) : cost.hasLoops ? Infinity : cost.operations;
    return each && each * volumeOf(launch.global);
  }

  expectedWork({ range, work }: PreparedLaunch): number {
    return work < Infinity
      ? work
      : this.wasm.cost.operations * ROUNDS_GUESSED * volumeOf(range.launch.global);
  }

  /** On one thread. */
  expectedMs(prepared: PreparedLaunch): number {
    // A launch that was slow only because its thread was interrupted says nothing of the next.
    const isBounded = prepared.work < Infinity;
    return (
      this.expectedWork(prepared) *
      Math.min(this.msPerOperation, isBounded ? 1 / OPERATIONS_PER_MS : Infinity)
    );
  }

  noteTime(threadMs: number, prepared: PreparedLaunch): void {
    this.hasRun = true;
    this.msPerOperation = threadMs / this.expectedWork(prepared);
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
