import type { Diagnostics, Location } from '../../diagnostics';
import type { Constant } from '../../ir/ir';
import type { Token } from '../../token';
import { MAX_NESTING } from '../parse/limits';
import type { Dialect } from './dialect';
import { Flow } from './flow';
import type { FunctionContext } from './function-context';
import type { LinkedLibrary } from './library';
import type { Packing } from './pragmas';
import type { FunctionType, UserFunction, Variable } from './tree';
import type { Element, Type } from './types';

/** Unwinds to the enclosing statement or declarator once an error has been reported. */
class Rejected extends Error {}

export type Binding =
  | Variable
  | { readonly kind: 'typedef'; readonly type: Type; readonly location: Location }
  | {
      readonly kind: 'enumerator';
      readonly type: Type;
      readonly value: Constant;
      readonly location: Location;
    }
  /** A typedef, which can only declare functions. */
  | ({ readonly kind: 'functionType'; readonly location: Location } & FunctionType)
  | { readonly kind: 'functions'; readonly overloads: UserFunction[]; readonly location: Location }
  /** Its declaration had an error, so its uses are dropped without another. */
  | { readonly kind: 'broken'; readonly location: Location };

class Scope {
  readonly names = new Map<string, Binding>();

  constructor(readonly tags = new Map<string, Type>()) {}
}

/** The state of checking one unit, or one function of the library. */
export class Checker {
  readonly programScope = new Scope();
  private readonly scopes = [this.programScope];
  /** Functions and `extern` variables by name, wherever they were declared. */
  readonly linked = new Map<string, Binding>();
  readonly definitions: UserFunction[] = [];
  readonly exports: Variable[] = [];
  function: FunctionContext | null = null;
  readonly flow = new Flow();
  /** `#pragma OPENCL FP_CONTRACT`. The library's exact arithmetic must never be contracted. */
  contracts: boolean;
  /** The stack of `#pragma pack`, whose last entry holds. */
  readonly packings: Packing[] = [{ align: Infinity }];
  /** How many values the ranges in designators have stood for. */
  repeatedValues = 0;
  private depth = 0;

  constructor(
    readonly dialect: Dialect,
    readonly library: LinkedLibrary,
    readonly diagnostics: Diagnostics,
    readonly inLibrary: boolean,
    /** The enums that were named before their definition and turned out not to be `uint`, by that first token. */
    readonly earlyEnums = new Map<Token, Element>(),
  ) {
    this.contracts = !inLibrary;
  }

  get scope(): Scope {
    return this.scopes.at(-1)!;
  }

  get scopeDepth(): number {
    return this.scopes.length - 1;
  }

  lookUp(name: string): Binding | undefined {
    return this.scopes.findLast((scope) => scope.names.has(name))?.names.get(name);
  }

  lookUpTag(tag: string): Type | undefined {
    return this.scopes.findLast((scope) => scope.tags.has(tag))?.tags.get(tag);
  }

  declare(name: string, binding: Binding): void {
    const earlier = this.scope.names.get(name);
    if (earlier && earlier !== binding && earlier.kind !== 'broken') {
      this.conflict(binding.location, `redefinition of '${name}'`, earlier.location);
    }
    this.scope.names.set(name, binding);
  }

  markBroken(name: string, location: Location): void {
    if (!this.scope.names.has(name)) this.scope.names.set(name, { kind: 'broken', location });
  }

  /** @param tags Those of another scope, if this one is only for names. */
  scoped<Result>(check: () => Result, tags?: Scope['tags']): Result {
    const { contracts } = this;
    this.scopes.push(new Scope(tags));
    try {
      return check();
    } finally {
      this.scopes.pop();
      this.contracts = contracts;
    }
  }

  /** The parser cannot count suffixes that follow a deep operand, so expressions are counted again here. */
  nested<Result>(location: Location, check: () => Result): Result {
    if (++this.depth > 2 * MAX_NESTING) this.tooDeep(location);
    const result = check();
    this.depth--;
    return result;
  }

  tooDeep(location: Location): never {
    return this.diagnostics.fatal(location, `nesting level exceeds the limit of ${MAX_NESTING}`);
  }

  /** For what only matters if the code runs. Build options often leave a kernel with dead branches. */
  warnIfReachable(location: Location, message: string): void {
    if (this.flow.isReachable) this.diagnostics.warning(location, message);
  }

  reject(location: Location, message: string, ...notes: string[]): never {
    this.diagnostics.error(location, message);
    for (const note of notes) this.diagnostics.note(null, note);
    throw new Rejected();
  }

  conflict(location: Location, message: string, earlier: Location): never {
    this.diagnostics.error(location, message);
    this.diagnostics.note(earlier, 'previous declaration is here');
    throw new Rejected();
  }

  /** Gives up on something whose cause has already been reported. */
  abandon(): never {
    throw new Rejected();
  }

  /** Null if `check` met an error. */
  attempt<Result>(check: () => Result): Result | null {
    const { depth } = this;
    try {
      return check();
    } catch (error) {
      if (!(error instanceof Rejected)) throw error;
      this.depth = depth;
      return null;
    }
  }
}
