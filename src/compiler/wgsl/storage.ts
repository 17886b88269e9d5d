/**
 * Chooses the WGSL array behind each region, and types it from its uses: a kernel runs up to three times faster through
 * `array<vec4f>` than through atomic words, so only the arrays that need them get narrow or atomic elements.
 *
 * Needs:   the accesses that `word-accesses.ts` leaves.
 * Refuses: a variable with more elements than Dawn allows.
 */
import { CLError } from '../../common/error';
import { roundUp } from '../../common/size3';
import { placeOf } from '../ir/build';
import type { Allocation, IrFunction, MemoryStatement, Region, ScalarType } from '../ir/ir';
import { sizeOf } from '../ir/scalar';
import { forEachStatement, isMemoryStatement } from '../ir/walk';
import type { ResolvedKernel } from '../specialisation';
import { FENCE_VARIABLES, fencedSpaces, type SharedSpace } from './fences';
import type { WgslKernel, WgslVariant } from './interface';
import type { Names } from './names';
import type { Parameters } from './parameters';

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
}

/** Where a region starts within its array: a number of bytes, or the WGSL that reads one. */
export interface Place {
  readonly storage: Storage;
  readonly start: number | string;
}

/** The functions that access or declare a region, and whether any declares it. */
interface Users {
  readonly functions: Set<IrFunction>;
  declared: boolean;
}

type Access = Exclude<MemoryStatement, { kind: 'copy' | 'clear' }>;

const MAX_UNIFORM_BYTES = 65536;
/** Dawn's limit for one private variable. Local memory is held to the device's limit. */
const MAX_PRIVATE_BYTES = 65536;

export function elementType({ scalar, width, atomic }: Storage): string {
  if (atomic) return `atomic<${scalar}>`;
  return width > 1 ? `vec${width}${scalar[0]}` : scalar;
}

export class StoragePlan {
  readonly declarations: string[] = [];
  readonly bindings: { writable: boolean }[] = [];
  constants: WgslKernel['constants'] = null;
  printf: number | null = null;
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
  ) {
    this.fencedSpaces = fencedSpaces(resolved.functions);
    const users = this.collectAccesses();
    this.placeBuffers();
    this.nextBinding = this.bindings.length;
    this.placeConstants();
    for (const region of this.accesses.keys()) {
      if (!this.places.has(region))
        this.places.set(region, { storage: this.ownStorage(region, users.get(region)!), start: 0 });
    }
    this.hasFenced = [...this.places.values()].some(({ storage }) => storage.fenced);
    if (this.hasFenced) this.declarations.push(...FENCE_VARIABLES);
  }

  placeOf(region: Region): Place {
    return this.places.get(region)!;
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
        const { region } = placeOf(statement.pointer);
        use(region, fn);
        if (!this.accesses.has(region)) this.accesses.set(region, []);
        this.accesses.get(region)!.push(statement as Access);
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
      const storage = regions[0] && this.bind(binding, this.nameOf(regions[0]), regions);
      this.bindings.push({ writable: storage?.writable ?? false });
      for (const region of regions) {
        const { index } = region;
        const start = placements[index]!.offset ? this.parameters.word({ kind: 'bindingOffset', index }) : 0;
        this.places.set(region, { storage: storage!, start });
      }
    }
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
      this.places.set(table, { storage, start });
      start += paddedSize(table);
    }
  }

  private ownStorage(region: Region, users: Users): Storage {
    if (region.kind === 'allocation') {
      const [only, other] = users.functions;
      return this.variable(region, region.size, region.space, users.declared && !other ? only : undefined);
    }
    if (region.kind !== 'argument') {
      this.printf = this.nextBinding++;
      return this.bind(this.printf, 'printed', [region]);
    }
    const facts = this.variant.arguments[region.index]!;
    if (facts.kind === 'local') return this.variable(region, facts.size, 'local');
    const { size } = this.resolved.kernel.signature.parameters[region.index]!.layout!;
    return uniformStorage(this.parameters.argumentArray(region.index), size);
  }

  private nameOf(region: Region): string {
    if (region.kind === 'argument')
      return this.names.fresh(this.resolved.kernel.signature.parameters[region.index]!.name);
    return this.names.of(region as Allocation);
  }

  private bind(binding: number, name: string, regions: readonly Region[]): Storage {
    const accesses = regions.flatMap((region) => this.accesses.get(region)!);
    const element = chooseElement(accesses, true, this.fencedSpaces.has('storage'));
    const storage = { name, space: 'storage', length: null, ...element } as const;
    const mode = storage.writable ? 'read_write' : 'read';
    this.declarations.push(
      `@group(0) @binding(${binding}) var<storage, ${mode}> ${name}: ${arrayType(storage)};`,
    );
    return storage;
  }

  private variable(region: Region, size: number, space: Allocation['space'], owner?: IrFunction): Storage {
    const shared = space === 'local';
    const element = chooseElement(this.accesses.get(region)!, shared, this.fencedSpaces.has('workgroup'));
    const length = Math.max(1, Math.ceil(size / (4 * element.width)));
    if (!shared && size > MAX_PRIVATE_BYTES) {
      throw new CLError(
        'CL_OUT_OF_RESOURCES',
        `kernel "${this.resolved.kernel.signature.name}" has a private variable of ${size} bytes, but WebGPU ` +
          `allows it ${MAX_PRIVATE_BYTES}. Keep it in a global buffer.`,
      );
    }
    const storage = {
      name: this.nameOf(region),
      space: shared ? 'workgroup' : 'private',
      length,
      ...element,
    } as const;
    const declaration = `${storage.name}: ${arrayType(storage)};`;
    if (owner && !shared)
      this.functionVariables.set(owner, [...this.variablesOf(owner), `var ${declaration}`]);
    else this.declarations.push(`var<${storage.space}> ${declaration}`);
    return storage;
  }
}

const paddedSize = (table: Allocation): number => roundUp(table.size || 1, 16);

function uniformStorage(name: string, size: number): Storage {
  return {
    name,
    space: 'uniform',
    scalar: 'u32',
    width: 4,
    atomic: false,
    writable: false,
    fenced: false,
    length: Math.ceil(size / 16),
  };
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
): Pick<Storage, 'scalar' | 'width' | 'atomic' | 'writable' | 'fenced'> {
  const writes = accesses.filter((access) => access.kind !== 'load');
  const writable = writes.length > 0;
  const fenced = shared && writable && hasFence;
  const atomic = fenced || (shared && writable && accesses.some(needsAtomics));
  const types = new Set(accesses.map((access) => lanesOf(access)[0]!.type));
  const [onlyType] = types.size === 1 ? types : [];
  // Integers carry any bits unchanged, so they serve mixed uses.
  const scalar = onlyType === 'i32' || (onlyType === 'f32' && !atomic) ? onlyType : 'u32';

  // Storing one lane of a vector may rewrite the others, so no element is wider than the narrowest store. Private
  // memory ends up in registers, where width gains nothing.
  const widest = [4, 2].find((width) => accesses.some((access) => widthOf(access) === width)) ?? 1;
  const width =
    atomic || !shared ? 1 : writes.reduce((least, write) => Math.min(least, widthOf(write)), widest);
  return { scalar, width, atomic, writable, fenced };
}
