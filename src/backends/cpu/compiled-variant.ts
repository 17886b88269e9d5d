/** One variant of a kernel, as JavaScript that is ready to run. */
import { volumeOf } from '../../common/size3';
import { emitJs, instantiate } from '../../compiler/back/js';
import {
  ENDED,
  FOR_SUB_GROUPS,
  INPUT_SIZE,
  type InputSource,
  type JsInstance,
  type JsKernel,
  type JsVariant,
  MAX_GROUP_SIZE,
  STOP_BITS,
} from '../../compiler/back/js/interface';
import { IDLE } from '../../compiler/ir/build';
import type { IrKernel, IrModule } from '../../compiler/ir/ir';
import { printedBytes } from '../../compiler/printf';
import { writeStandardOutput } from '../../host/standard-output';
import type { ContextAddresses } from './addresses';
import type { Checks } from './checks';
import { Monitor } from './monitor';
import { hostMemoriesOf, offsetOf, PointerMap } from './pointer-map';
import type { NdRange } from './range';
import { noMemory, printfMemory, Regions, storedMemoryOf } from './regions';

const stops = new Int32Array(MAX_GROUP_SIZE);

const barrierOf = (stop: number): number => stop >> STOP_BITS;
/** The bits of a stop that tell barriers apart. */
const IDENTITY = -FOR_SUB_GROUPS;

export class CompiledVariant {
  /** Whether the kernel sees the addresses of its buffers. */
  readonly usesAddresses: boolean;
  readonly js: JsKernel;
  private readonly monitor: Monitor;
  private readonly instance: JsInstance;
  private readonly regions: Regions;
  private readonly inputs: DataView;
  private readonly prints: boolean;
  private readonly located: boolean;
  private readonly group = new Int32Array(9);

  constructor(
    kernel: IrKernel,
    private readonly module: IrModule,
    variant: JsVariant,
    private readonly checks: Checks,
  ) {
    this.js = emitJs(kernel, variant);
    this.located = variant.located;
    this.monitor = new Monitor(this.js, kernel.signature);
    this.instance = instantiate(this.js, this.monitor);
    this.regions = new Regions(this.js, checks.uninit);
    this.inputs = new DataView(new ArrayBuffer(INPUT_SIZE * this.js.inputs.length));
    this.usesAddresses = this.js.inputs.some(({ kind }) => kind === 'address');
    this.prints = this.js.regions.some(({ kind }) => kind === 'printf');
  }

  run(range: NdRange, addresses: ContextAddresses, onStart: () => void): void {
    const { launch } = range;
    if (this.usesAddresses || this.located) addresses.place(hostMemoriesOf(launch));
    const memories = this.regions.bind(launch.arguments, volumeOf(range.local));
    const pointers = this.located ? new PointerMap(launch, this.js.regions, memories, addresses) : null;
    this.writeInputs(range, addresses);
    this.instance.bind(memories, this.inputs);
    try {
      this.monitor.begin({ range, memories, pointers }, this.checks.races);
      onStart();
      this.runGroups(range);
    } finally {
      this.monitor.end();
      this.instance.bind(
        memories.map(() => noMemory),
        this.inputs,
      );
      if (this.prints) this.print();
    }
  }

  private writeInputs(range: NdRange, addresses: ContextAddresses): void {
    this.js.inputs.forEach((source, index) => {
      if (source.kind !== 'argument') {
        this.inputs.setUint32(index * INPUT_SIZE, wordOf(source, range, addresses), true);
        return;
      }
      const { bytes } = range.launch.arguments[source.index] as { bytes: Uint8Array };
      for (let at = 0; at < INPUT_SIZE; at++)
        this.inputs.setUint8(index * INPUT_SIZE + at, bytes[source.offset + at] ?? 0);
    });
  }

  private runGroups(range: NdRange): void {
    if (this.js.hasBarriers) this.instance.reset(volumeOf(range.local));
    const { groupCount } = range;
    for (let number = 0; number < groupCount; number++) {
      const size = range.describeGroup(number, this.group);
      this.monitor.enterGroup(number);
      this.instance.enterGroup(this.group);
      if (this.js.hasBarriers) this.takeTurns(size, number);
      else this.instance.runRound(stops);
    }
  }

  /** Runs each work-item to its next barrier, round after round. All must stop where the first did. */
  private takeTurns(size: number, group: number): void {
    for (;;) {
      this.instance.runRound(stops);
      const first = stops[0]!;
      let flags = first;
      for (let item = 1; item < size; item++) {
        const stop = stops[item]!;
        if ((stop ^ first) & IDENTITY) throw this.divergence(group, first, item, stop);
        flags &= stop;
      }
      if (first === ENDED) return;
      if (first & FOR_SUB_GROUPS) this.meetInSubGroups(size, group);
      else this.monitor.barrier(flags);
    }
  }

  /** The work-items of each sub-group must all have come, or all be idle. */
  private meetInSubGroups(size: number, group: number): void {
    const { subGroupSize } = this.monitor;
    for (let first = 0; first < size; first += subGroupSize) {
      let flags = stops[first]!;
      for (let item = first + 1; item < Math.min(size, first + subGroupSize); item++) {
        if ((stops[item]! ^ flags) & IDLE) {
          const [present, absent] = flags & IDLE ? [item, first] : [first, item];
          throw this.monitor.reports.subGroupDivergence(group, present, barrierOf(stops[item]!), absent);
        }
        flags &= stops[item]!;
      }
      if (!(flags & IDLE)) this.monitor.subGroupBarrier(first, flags);
    }
  }

  private divergence(group: number, first: number, item: number, stop: number): Error {
    const { reports } = this.monitor;
    // ENDED has this bit too: neither is a barrier of the source.
    const isElsewhere = (each: number): boolean => (each & FOR_SUB_GROUPS) !== 0;
    if (isElsewhere(first))
      return reports.divergence(group, item, barrierOf(stop), {
        item: 0,
        at: first === ENDED ? 'end' : 'past',
      });
    const at = stop === ENDED ? 'end' : isElsewhere(stop) ? 'past' : barrierOf(stop);
    return reports.divergence(group, 0, barrierOf(first), { item, at });
  }

  private print(): void {
    const { bytes, view } = printfMemory;
    const claimed = view.getUint32(0, true);
    if (claimed === 0) return;
    const text = printedBytes(this.module, bytes);
    bytes.fill(0, 0, 4 + claimed);
    writeStandardOutput(text);
  }
}

function wordOf(
  source: Exclude<InputSource, { kind: 'argument' }>,
  range: NdRange,
  addresses: ContextAddresses,
): number {
  const { launch } = range;
  if (source.kind === 'launch') {
    if (source.value === 'workDim') return launch.dimensions;
    const sizes = {
      globalSize: launch.global,
      enqueuedLocalSize: range.local,
      numGroups: range.groups,
      globalOffset: launch.offset,
    };
    return sizes[source.value][source.dimension];
  }
  const argument = launch.arguments[source.index]!;
  const stored = storedMemoryOf(argument);
  if (source.kind === 'address') return stored ? addresses.addressOf(stored) + offsetOf(argument) : 0;
  if (source.kind === 'size') return stored ? stored.size - offsetOf(argument) : 0;
  const { property } = source;
  const image = stored?.image;
  // Code that chooses an image at run time asks this of every candidate, and some may be null.
  if (!image) return 0;
  return property === 'channelOrder' || property === 'channelType' ? image.format[property] : image[property];
}
