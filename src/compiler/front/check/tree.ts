/** The checked program: names are resolved, every conversion is written out, and constants are folded. */
import type { Size3 } from '../../../common/size3';
import type { Location } from '../../diagnostics';
import type { Constant, Expr } from '../../ir/ir';
import type { LanguageOptions } from '../../token';
import type { Type } from './types';

/** Part of an initialiser. Pieces apply in order, and bytes that none covers are zero. */
export interface Piece {
  readonly offset: number;
  readonly size: number;
  /** Null for zeros. */
  readonly value: Expression | null;
}

/** Without a target, the offset is a plain number. */
export interface Address {
  readonly target: Variable | null;
  readonly offset: number;
}

/** The bytes of a variable that is known at build time. */
export interface ConstantData {
  readonly bytes: Uint8Array;
  /** By the offset at which each is stored. They wait for the linker. */
  readonly pointers: ReadonlyMap<number, Address & { readonly target: Variable }>;
}

export interface Variable {
  readonly kind: 'variable';
  readonly name: string;
  readonly location: Location;
  /** Always has an address space. An initialiser may complete it. */
  type: Type;
  align: number;
  /** Whether other units can name it. */
  readonly isExternal?: boolean;
  /** A pointer parameter that is written as an array. */
  looksLikeArray?: boolean;
  isAddressTaken?: boolean;
  isAssigned?: boolean;
  pieces?: readonly Piece[];
  data?: ConstantData;
  /** What a variable in global memory starts with, in place of `data`, since it can change. Without it, zeros. */
  initial?: ConstantData;
  /** The value of a constant scalar, vector or sampler, which reading it gives without touching memory. */
  lanes?: readonly Constant[];
}

export interface Parameter {
  readonly name: string;
  readonly location: Location;
  readonly type: Type;
  readonly looksLikeArray: boolean;
}

export interface FunctionType {
  readonly result: Type;
  readonly parameters: readonly Parameter[];
}

export interface FunctionBody {
  readonly parameters: readonly Variable[];
  readonly statements: readonly Statement[];
  readonly calls: readonly { readonly callee: UserFunction; readonly location: Location }[];
  /** Has the functions that lowering calls for operations that the IR lacks. */
  readonly library: { overloads(name: string): readonly LibraryFunction[] };
}

export interface KernelAttributes {
  /** By name, as CL_KERNEL_ATTRIBUTES spells each. */
  readonly texts: ReadonlyMap<string, string>;
  readonly requiredGroupSize: Size3 | null;
  readonly requiredSubGroupSize: number | undefined;
}

export interface UserFunction {
  readonly kind: 'user';
  readonly name: string;
  readonly result: Type;
  readonly parameterTypes: readonly Type[];
  readonly isOverloadable: boolean;
  /** The built-in of the same name and types, which serves if no unit defines this function. */
  readonly builtin: LibraryFunction | undefined;
  location: Location;
  /** An `inline` definition serves its own unit, and others only if they have no definition of their own. */
  linkage: 'internal' | 'inline' | 'external';
  kernel: KernelAttributes | null;
  body: FunctionBody | null;
}

export interface LibraryFunction {
  readonly kind: 'library';
  readonly name: string;
  readonly result: Type;
  readonly parameterTypes: readonly Type[];
  /** Checks the definition. */
  load(): FunctionBody;
}

export type Callee = UserFunction | LibraryFunction;

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly type: Type;
  readonly location: Location;
}

export type UnaryOperator = '-' | '~' | '!';

/**
 * Both sides have one type, but in shifts and pointer arithmetic. `&&` and `||` short-circuit on scalars.
 * With conversions, these lean left to any depth, so walk `left` with a loop.
 */
export interface Binary extends Node<'binary'> {
  readonly operator: string;
  readonly left: Expression;
  readonly right: Expression;
  /** Whether a product on either side may fuse with this sum. */
  readonly contracts: boolean;
}

/** Lane by lane: a scalar becomes a vector through a swizzle. */
export interface Conversion extends Node<'convert'> {
  readonly left: Expression;
  /** Whether the source spells it out. */
  readonly isCast?: true;
}

/** `x += y`, `++x` and their kin. The left side of `step` stands for the old value, converted. */
export interface Update extends Node<'update'> {
  readonly target: Expression;
  readonly step: Binary;
  readonly yields: 'old' | 'new';
}

export interface Conditional extends Node<'conditional'> {
  /** A bool, or a vector whose lanes choose by their sign. */
  readonly condition: Expression;
  readonly accept: Expression;
  readonly reject: Expression;
}

export interface CallExpression extends Node<'call'> {
  readonly callee: Callee;
  readonly operands: readonly Expression[];
}

/** `__atomic_add` has the family `atomic` and the name `add`. `vloadN` and `vstoreN` are intrinsics too. */
export interface Intrinsic extends Node<'intrinsic'> {
  readonly family:
    | 'op'
    | 'launch'
    | 'image'
    | 'sampler'
    | 'atomic'
    | 'subGroup'
    | 'barrier'
    | 'fence'
    | 'space'
    | 'vload'
    | 'vstore';
  readonly name: string;
  readonly operands: readonly Expression[];
}

export interface PrintfOperand {
  readonly value: Expression;
  /** For a `%s` that chooses among literals: `value` is an int, and this says what each prints. */
  readonly strings?: readonly string[];
  /** For any other string: `value` points to it, and at most this many bytes are read. */
  readonly maxLength?: number;
}

export interface Printf extends Node<'printf'> {
  /** Null if it is only known at run time. It is then the first operand. */
  readonly format: string | null;
  readonly operands: readonly PrintfOperand[];
  /** Arguments past the last conversion, which are still evaluated. */
  readonly unused?: readonly Expression[];
}

/** Gives a value in a form that costs nothing to repeat. */
export type Share = (value: Expr) => Expr;

/** A pure function of all its operands' lanes. One definition serves both folding and lowering. */
export interface Computed extends Node<'computed'> {
  readonly operands: readonly Expression[];
  readonly compute: (lanes: readonly Expr[], share: Share) => readonly Expr[];
}

/** Copies `size` bytes from `source`, or without one sets them to zero. Its value is `pointer`. */
export interface BlockWrite extends Node<'block'> {
  readonly pointer: Expression;
  readonly source: Expression | null;
  readonly size: number;
}

export type ConstantExpression = Node<'constant'> & {
  readonly lanes: readonly Constant[];
  readonly isLiteral?: boolean;
};

export type Expression =
  | ConstantExpression
  | Binary
  | Conversion
  | Update
  | Conditional
  | CallExpression
  | Intrinsic
  | Printf
  | Computed
  | BlockWrite
  /** A `literal` is a variable without a name that is initialised each time it is reached. */
  | (Node<'variable' | 'literal'> & { readonly variable: Variable })
  | (Node<'dereference'> & { readonly pointer: Expression })
  | (Node<'member'> & { readonly base: Expression; readonly offset: number; readonly align: number })
  | (Node<'element'> & { readonly base: Expression; readonly index: Expression })
  /** Of an object or of a value. Lane 3 of a 3-vector is its padding. */
  | (Node<'swizzle'> & { readonly base: Expression; readonly lanes: readonly number[] })
  | (Node<'load' | 'address'> & { readonly object: Expression })
  | (Node<'unary'> & { readonly operator: UnaryOperator; readonly operand: Expression })
  | (Node<'reinterpret'> & { readonly operand: Expression })
  | (Node<'assign'> & { readonly target: Expression; readonly value: Expression })
  | (Node<'comma' | 'vector'> & { readonly items: readonly Expression[] })
  | (Node<'statements'> & { readonly statements: readonly Statement[]; readonly result: Expression | null });

/** A place to jump to, known by identity. */
export interface Label {
  readonly name: string;
}

export interface CaseLabel extends Label {
  /** Null for `default`. */
  readonly range: readonly [bigint, bigint] | null;
}

export interface LoopStatement {
  readonly kind: 'for' | 'do';
  readonly condition: Expression | null;
  readonly step: Expression | null;
  readonly body: readonly Statement[];
  readonly unroll: number | undefined;
  readonly location: Location;
}

export interface IfStatement {
  readonly kind: 'if';
  readonly arms: readonly { readonly condition: Expression; readonly body: readonly Statement[] }[];
  readonly otherwise: readonly Statement[];
}

export interface SwitchStatement {
  readonly kind: 'switch';
  readonly selector: Expression;
  readonly cases: readonly CaseLabel[];
  /** Whether the body has a label for `goto`, which may lead into it or from case to case. */
  readonly hasNamedLabels: boolean;
  readonly body: readonly Statement[];
}

/** Blocks are spliced into the list around them, as scopes have done their work. Conditions are bools. */
export type Statement =
  | LoopStatement
  | IfStatement
  | SwitchStatement
  | { readonly kind: 'expression'; readonly expression: Expression }
  | { readonly kind: 'declare'; readonly variable: Variable }
  | { readonly kind: 'label' | 'goto'; readonly label: Label }
  | { readonly kind: 'return'; readonly value: Expression | null }
  | { readonly kind: 'break' | 'continue' };

export interface CheckedUnit {
  readonly options: LanguageOptions;
  /** The functions with a body, in the order of their definitions. */
  readonly functions: readonly UserFunction[];
  /** The variables that it defines for other units. */
  readonly exports: readonly Variable[];
}
