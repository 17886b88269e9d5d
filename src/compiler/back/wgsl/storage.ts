/**
 * Chooses the WGSL array behind each region, and types it from its uses: a kernel runs up to three times faster through
 * `array<vec4f>` than through atomic words, so only the arrays that need them get narrow or atomic elements.
 *
 * Needs: the accesses that `word-accesses.ts` leaves.
 */
import { CLError } from '../../../common/error';
import { roundUp, volumeOf } from '../../../common/size3';
import { argumentRegion, faultsRegion, placeOf, printfRegion } from '../../ir/build';
import type {
  Allocation,
  ArgumentRegion,
  IrFunction,
  MemoryStatement,
  Region,
  ScalarType,
} from '../../ir/ir';
import { sizeOf } from '../../ir/scalar';
import { forEachStatement, isMemoryStatement } from '../../ir/walk';
import type { ResolvedKernel } from '../../specialisation';
import { notLowered } from '../not-lowered';
import { FENCE_VARIABLES, fencedSpaces, type SharedSpace } from './fences';
import type { WgslKernel, WgslVariant } from './interface';
import type { LaunchValues } from './launch-values';
import type { Names } from './names';
import type { Parameters } from './parameters';
import { spillSize } from './spills';

export interface Storage {
  readonly name: string;
  readonly space: 'storage' | 'uniform' | 'workgroup' | 'private';
  readonly scalar: ScalarType;
  /** Words in an element. */
  readonly width: number;
  readonly atomic: boolean;
  readonly writable: boolean;
  /** Whether a fence orders its accesses. If so, it is atomic. */
  readonly fenced: boolean;
  /** In elements; null for a binding, whose length is the buffer's. */
  readonly length: number | null;
  /** As in `Placement`. The second array's name ends in `_rest`. */
  readonly split?: number;
}

/** Where a region lies in its array. */
export interface Place {
  readonly storage: Storage;
  /** A number of bytes, or the WGSL that reads one. */
  readonly start: number | string;
  /** Where writes must end: at the region's size in bytes, as a number or as WGSL, or at the end of the array. */
  readonly bound: number | (() => string) | 'array' | 'unchecked';
  /** The places that an access may be meant for, this one among them: see `ResolvedKernel.confusable`. */
  readonly neighbours?: readonly Place[];
  /** In an array that work-items share, gives the index of this work-item's word. */
  readonly interleaved?: (index: string) => string;
}

/** The functions that access or declare a region, and whether any declares it. */
interface Users {
  readonly functions: Set<IrFunction>;
  declared: boolean;
}

type Element = Pick<Storage, 'scalar' | 'width' | 'atomic' | 'writable' | 'fenced'>;

const WORDS: Element = { scalar: 'u32', width: 1, atomic: false, writable: false, fenced: false };

type Access = Exclude<MemoryStatement, { kind: 'copy' | 'clear' }>;

const MAX_UNIFORM_BYTES = 65536;
/** Dawn counts each variable in local memory as a multiple of this. */
const LOCAL_GRANULE = 16;

export function elementType({ scalar, width, atomic }: Storage): string {
  if (atomic) return `atomic<${scalar}>`;
  return width > 1 ? `vec${width}${scalar[0]}` : scalar;
}

export class StoragePlan {
  readonly declarations: string[] = [];
  readonly bindings: WgslKernel['storage'][number][] = [];
  constants: WgslKernel['constants'] = null;
  printf: number | null = null;
  spills: WgslKernel['spills'] = null;
  faults: WgslKernel['faults'] = null;
  localMemorySize = 0;
  nextBinding: number;
  readonly hasFenced: boolean;
  private readonly fencedSpaces: ReadonlySet<SharedSpace>;
  private readonly places = new Map<Region, Place>();
  private readonly accesses = new Map<Region, Access[]>();
  /** Private variables that only the function which declares them touches. */
  private readonly functionVariables = new Map<IrFunction, string[]>();

  constructor(
    private readonly resolved: ResolvedKernel,
    private readonly variant: WgslVariant,
    private readonly names: Names,
    private readonly parameters: Parameters,
    private readonly launch: LaunchValues,
  ) {
    this.fencedSpaces = fencedSpaces(resolved.functions);
    const users = this.collectAccesses();
    this.placeBuffers();
    this.nextBinding = this.bindings.length;
    this.placeConstants();
    this.placePrintf();
    this.placeSpills();
    this.placeFaultLog();
    this.placeLocalMemory();
    for (const region of this.accesses.keys()) {
      if (!this.places.has(region)) this.places.set(region, this.ownPlace(region, users.get(region)!));
    }
    this.hasFenced = [...this.places.values()].some(({ storage }) => storage.fenced);
    if (this.hasFenced) this.declarations.push(...FENCE_VARIABLES);
  }

  placeOf(region: Region): Place {
    return this.places.get(region)!;
  }

  accessTo(index: number): WgslKernel['access'][number] {
    const region = argumentRegion(index);
    if (this.places.get(region)?.storage.space !== 'storage') return 'none';
    return this.accesses.get(region)!.some(({ kind }) => kind !== 'load') ? 'write' : 'read';
  }

  variablesOf(fn: IrFunction): readonly string[] {
    return this.functionVariables.get(fn) ?? [];
  }

  private collectAccesses(): Map<Region, Users> {
    const users = new Map<Region, Users>();
    const use = (region: Region, fn: IrFunction) => {
      if (!users.has(region)) users.set(region, { functions: new Set(), declared: false });
      users.get(region)!.functions.add(fn);
      return users.get(region)!;
    };
    for (const fn of this.resolved.functions) {
      forEachStatement(fn.body, (statement) => {
        if (statement.kind === 'declare') use(statement.allocation, fn).declared = true;
        if (!isMemoryStatement(statement)) return;
        if (statement.kind === 'copy' || statement.kind === 'clear')
          throw notLowered('WGSL', `a statement of kind ${statement.kind}`);
        const { region } = placeOf(statement.pointer);
        use(region, fn);
        if (!this.accesses.has(region)) this.accesses.set(region, []);
        this.accesses.get(region)!.push(statement);
      });
    }
    return users;
  }

  private placeBuffers(): void {
    const { placements } = this.variant;
    const count = Math.max(0, ...placements.map((placement) => (placement ? placement.binding + 1 : 0)));
    for (let binding = 0; binding < count; binding++) {
      const regions = [...this.accesses.keys()].filter(
        (region): region is Region & { kind: 'argument' } =>
          region.kind === 'argument' && placements[region.index]?.binding === binding,
      );
      const split = placements.find((placement) => placement?.binding === binding)?.split;
      const storage = regions[0] && { ...this.bind(binding, this.nameOf(regions[0]), regions), split };
      this.bindings.push({ writable: storage?.writable ?? false, elementSize: 4 * (storage?.width ?? 1) });
      const confusable = regions.filter((region) => this.resolved.confusable.has(region));
      const neighbours: Place[] = [];
      for (const region of regions) {
        const place = this.placeInBinding(region.index, storage!);
        const hasNeighbours = confusable.length > 1 && confusable.includes(region);
        if (hasNeighbours) neighbours.push(place);
        this.places.set(region, hasNeighbours ? { ...place, neighbours } : place);
      }
      if (split) {
        this.bindings.push(this.bindings[binding++]!);
        if (storage) this.bind(binding, `${storage.name}_rest`, regions);
      }
    }
  }

  private placeInBinding(index: number, storage: Storage): Place {
    const { offset, bounded } = this.variant.placements[index]!;
    const start = offset ? this.parameters.word({ kind: 'bindingOffset', index }) : 0;
    // The library drops a write outside an image.
    if (this.variant.arguments[index]!.kind === 'image') return { storage, start, bound: 'unchecked' };
    return { storage, start, bound: bounded ? () => this.parameters.word({ kind: 'size', index }) : 'array' };
  }

  private placeConstants(): void {
    const tables = [...this.resolved.constants].filter(([table]) => this.accesses.has(table));
    if (tables.length === 0) return;
    const bytes = new Uint8Array(tables.reduce((sum, [table]) => sum + paddedSize(table), 0));
    const [binding, uniform] = [this.nextBinding++, bytes.length <= MAX_UNIFORM_BYTES];
    this.constants = { binding, uniform, bytes };

    const storage = uniform
      ? uniformStorage('constants', bytes.length)
      : this.bind(
          binding,
          'constants',
          tables.map(([table]) => table),
        );
    if (uniform)
      this.declarations.push(`@group(0) @binding(${binding}) var<uniform> constants: ${arrayType(storage)};`);
    let start = 0;
    for (const [table, contents] of tables) {
      bytes.set(contents, start);
      this.places.set(table, { storage, start, bound: 'unchecked' });
      start += paddedSize(table);
    }
  }

  private placePrintf(): void {
    if (!this.accesses.has(printfRegion)) return;
    this.printf = this.nextBinding++;
    const storage = this.bind(this.printf, 'printed', [printfRegion]);
    this.places.set(printfRegion, { storage, start: 0, bound: 'unchecked' });
  }

  /** The same word of a group's work-items lies side by side, which keeps a GPU's accesses together. */
  private placeSpills(): void {
    const spills = this.variant.spills.filter((variable) => this.accesses.has(variable));
    if (spills.length === 0) return;
    const [itemSize, items] = [spillSize(spills), volumeOf(this.variant.localSize)];
    this.spills = { binding: this.nextBinding++, itemSize };
    const storage = this.bind(this.spills.binding, 'spilled', spills, { ...WORDS, writable: true });
    const interleaved = (index: string): string =>
      `(${index} * ${items}u + ${this.launch.slot((items * itemSize) / 4)})`;
    this.placeInTurn(spills, ({ size }) => size, { storage, interleaved });
  }

  private placeFaultLog(): void {
    if (!this.accesses.has(faultsRegion)) return;
    this.faults = { ...this.resolved.faults!, binding: this.nextBinding++ };
    const storage = this.bind(this.faults.binding, 'fault_log', [faultsRegion]);
    this.places.set(faultsRegion, { storage, start: 0, bound: 'unchecked' });
  }

  /** Variables that only fit without Dawn's padding share one array of words. */
  private placeLocalMemory(): void {
    const regions = [...this.accesses.keys()].filter((region) => this.localSizeOf(region) !== null);
    const sizeOf = (region: Region): number => this.localSizeOf(region) || 1;
    const total = (granule: number): number =>
      regions.reduce((sum, region) => sum + roundUp(sizeOf(region), granule), 0);
    const { localMemorySize: available, standard } = this.variant;
    if (total(LOCAL_GRANULE) <= available || (standard && total(4) > available)) {
      this.localMemorySize = total(LOCAL_GRANULE);
      for (const region of regions)
        this.places.set(region, this.variable(region, sizeOf(region), 'workgroup'));
      return;
    }
    if (total(4) > this.variant.localMemorySize) {
      throw new CLError(
        'CL_OUT_OF_RESOURCES',
        `kernel "${this.resolved.kernel.signature.name}" needs ${total(4)} bytes of local memory, as each argument ` +
          `takes whole words${this.hasScratch(regions) ? ' and its sub-group functions need some' : ''}, but the device has ${this.variant.localMemorySize}`,
      );
    }
    this.localMemorySize = roundUp(total(4), LOCAL_GRANULE);
    const accesses = regions.flatMap((region) => this.accesses.get(region)!);
    const element = chooseElement(accesses, true, this.fencedSpaces.has('workgroup'));
    const storage = {
      name: 'local_memory',
      space: 'workgroup',
      length: total(4) / 4,
      ...element,
      width: 1,
    } as const;
    this.declarations.push(`var<workgroup> ${storage.name}: ${arrayType(storage)};`);
    this.placeInTurn(regions, sizeOf, { storage });
  }

  private hasScratch(regions: readonly Region[]): boolean {
    return regions.some((region) => region.kind === 'allocation' && region.isScratch);
  }

  private placeInTurn<Member extends Region>(
    regions: readonly Member[],
    sizeOf: (region: Member) => number,
    array: Pick<Place, 'storage' | 'interleaved'>,
  ): void {
    let start = 0;
    for (const region of regions) {
      this.places.set(region, { ...array, start, bound: sizeOf(region) });
      start += roundUp(sizeOf(region), 4);
    }
  }

  private localSizeOf(region: Region): number | null {
    if (region.kind === 'allocation') return region.space === 'local' ? region.size : null;
    const facts = region.kind === 'argument' ? this.variant.arguments[region.index] : undefined;
    return facts?.kind === 'local' ? facts.size : null;
  }

  /** For a private variable, or a struct that is passed by value. */
  private ownPlace(region: Region, { functions, declared }: Users): Place {
    if (region.kind === 'allocation') {
      const [only, other] = functions;
      return this.variable(region, region.size, 'private', declared && !other ? only : undefined);
    }
    const { index } = region as ArgumentRegion;
    const { name, kind, layout } = this.resolved.kernel.signature.parameters[index]!;
    if (kind !== 'value')
      throw new Error(`The kernel's code uses argument ${index} '${name}', which the launch does not bind.`);
    return {
      storage: uniformStorage(this.parameters.argumentArray(index), layout!.size),
      start: 0,
      bound: 'unchecked',
    };
  }

  private nameOf(region: Region): string {
    if (region.kind === 'argument')
      return this.names.fresh(this.resolved.kernel.signature.parameters[region.index]!.name);
    return this.names.of(region as Allocation);
  }

  private bind(binding: number, name: string, regions: readonly Region[], given?: Element): Storage {
    const accesses = regions.flatMap((region) => this.accesses.get(region)!);
    const element = given ?? chooseElement(accesses, true, this.fencedSpaces.has('storage'));
    const inWords = this.variant.placements.some((place) => place?.binding === binding && place.inWords);
    const storage = {
      name,
      space: 'storage',
      length: null,
      ...element,
      ...(inWords && { width: 1 }),
    } as const;
    const mode = storage.writable ? 'read_write' : 'read';
    this.declarations.push(
      `@group(0) @binding(${binding}) var<storage, ${mode}> ${name}: ${arrayType(storage)};`,
    );
    return storage;
  }

  private variable(region: Region, size: number, space: 'workgroup' | 'private', owner?: IrFunction): Place {
    const shared = space === 'workgroup';
    const hasFence = this.fencedSpaces.has('workgroup');
    const element = chooseElement(this.accesses.get(region)!, shared, hasFence, this.variant.storesLanes);
    const length = Math.max(1, Math.ceil(size / (4 * element.width)));
    const storage = { name: this.nameOf(region), space, length, ...element };
    const declaration = `${storage.name}: ${arrayType(storage)};`;
    if (!owner) this.declarations.push(`var<${space}> ${declaration}`);
    else if (this.functionVariables.has(owner)) this.functionVariables.get(owner)!.push(`var ${declaration}`);
    else this.functionVariables.set(owner, [`var ${declaration}`]);
    return { storage, start: 0, bound: size };
  }
}

const paddedSize = (table: Allocation): number => roundUp(table.size || 1, 16);

function uniformStorage(name: string, size: number): Storage {
  return { name, space: 'uniform', ...WORDS, width: 4, length: Math.ceil(size / 16) };
}

function arrayType(storage: Storage): string {
  return `array<${elementType(storage)}${storage.length ? `, ${storage.length}` : ''}>`;
}

const lanesOf = (access: Access): readonly { type: ScalarType }[] =>
  access.kind === 'atomic' ? [access.target] : access.kind === 'load' ? access.targets : access.values;

const needsAtomics = (access: Access): boolean =>
  access.kind === 'atomic' || access.volatile || sizeOf(lanesOf(access)[0]!.type) < 4;

/** The widest element that serves the access whole. A load may fetch the padding of a 3-vector, but a store may not touch it. */
export function widthOf(access: Access): number {
  const lanes = lanesOf(access).length;
  const words = access.kind === 'load' && lanes === 3 ? 4 : lanes;
  return [4, 2].find((width) => words % width === 0 && access.align >= 4 * width) ?? 1;
}

function chooseElement(
  accesses: readonly Access[],
  shared: boolean,
  hasFence: boolean,
  storesLanes = false,
): Element {
  const writes = accesses.filter((access) => access.kind !== 'load');
  const writable = writes.length > 0;
  const fenced = shared && writable && hasFence;
  const atomic = fenced || (shared && writable && accesses.some(needsAtomics));
  const types = new Set(accesses.map((access) => lanesOf(access)[0]!.type));
  const [onlyType] = types.size === 1 ? types : [];
  // Integers carry any bits unchanged, so they serve mixed uses.
  const scalar = onlyType === 'i32' || (onlyType === 'f32' && !atomic) ? onlyType : 'u32';

  // Storing one lane of a vector may rewrite the others, so as a rule no element is wider than the narrowest store.
  // Private memory ends up in registers, where width gains nothing.
  const widest = [4, 2].find((width) => accesses.some((access) => widthOf(access) === width)) ?? 1;
  const narrowing = storesLanes ? writes.filter((write) => widthOf(write) > 1) : writes;
  const width =
    atomic || !shared ? 1 : narrowing.reduce((least, write) => Math.min(least, widthOf(write)), widest);
  return { scalar, width, atomic, writable, fenced };
}
