/** The source as written: names are not resolved and nothing has a type yet. */
import type { Location } from '../../diagnostics';
import type { Token } from '../../token';

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly location: Location;
}

export interface Attribute {
  /** Without the optional underscores around it. */
  readonly name: string;
  readonly location: Location;
  readonly operands: readonly (Expression | TypeName)[];
}

export type Qualifier =
  | 'const'
  | 'volatile'
  | 'restrict'
  | 'global'
  | 'local'
  | 'constant'
  | 'private'
  | 'generic'
  | 'read_only'
  | 'write_only'
  | 'read_write';

export interface RecordSpecifier extends Node<'struct' | 'union'> {
  readonly tag: Token | null;
  /** The fields, with any pragmas and assertions among them. */
  readonly body: readonly SharedItem[] | null;
  readonly attributes: readonly Attribute[];
}

export interface EnumSpecifier extends Node<'enum'> {
  readonly tag: Token | null;
  /** The `uchar` of `enum E : uchar`. */
  readonly fixedType: Specifiers | null;
  readonly members: readonly { readonly name: Token; readonly value: Expression | null }[] | null;
  readonly attributes: readonly Attribute[];
}

export type BaseType =
  | RecordSpecifier
  | EnumSpecifier
  | Node<'auto'>
  | (Node<'words'> & { readonly words: readonly string[] })
  | (Node<'named'> & { readonly name: string })
  | (Node<'typeof'> & { readonly operand: Expression | TypeName });

export interface Specifiers {
  readonly location: Location;
  readonly base: BaseType;
  readonly storage: 'typedef' | 'extern' | 'static' | null;
  readonly qualifiers: readonly Qualifier[];
  readonly isKernel: boolean;
  readonly isInline: boolean;
  readonly attributes: readonly Attribute[];
}

export type Derivation =
  | (Node<'pointer'> & { readonly qualifiers: readonly Qualifier[] })
  | (Node<'array'> & { readonly length: Expression | null; readonly qualifiers: readonly Qualifier[] })
  | (Node<'function'> & { readonly parameters: readonly TypeName[] });

export interface Declarator {
  readonly name: Token | null;
  readonly location: Location;
  /** In the order in which they apply to the base type: `*a[3]` is a pointer, then an array. */
  readonly derivations: readonly Derivation[];
  readonly attributes: readonly Attribute[];
}

/** Also a parameter, whose declarator may have a name. */
export interface TypeName extends Node<'type'> {
  readonly specifiers: Specifiers;
  readonly declarator: Declarator;
}

export type Designator =
  | (Node<'field'> & { readonly name: string })
  /** `last` ends a range. */
  | (Node<'index'> & { readonly index: Expression; readonly last: Expression | null });

export interface InitialiserItem {
  readonly designators: readonly Designator[];
  readonly value: Initialiser;
}

export interface InitialiserList extends Node<'list'> {
  readonly items: readonly InitialiserItem[];
}

export type Initialiser = Expression | InitialiserList;

export interface Declaration extends Node<'declaration'> {
  readonly specifiers: Specifiers;
  readonly items: readonly { readonly declarator: Declarator; readonly initialiser: Initialiser | null }[];
}

export interface FunctionDefinition extends Node<'definition'> {
  readonly specifiers: Specifiers;
  readonly declarator: Declarator;
  readonly body: Block;
}

export interface CallExpression extends Node<'call'> {
  readonly callee: Expression;
  readonly operands: readonly Expression[];
}

export type Expression =
  | CallExpression
  | (Node<'name' | 'number'> & { readonly text: string })
  | (Node<'character'> & { readonly text: string; readonly isWide: boolean })
  | (Node<'string'> & { readonly pieces: readonly string[]; readonly isWide: boolean })
  | (Node<'group'> & { readonly inner: Expression })
  | (Node<'comma'> & { readonly items: readonly Expression[] })
  | (Node<'prefix'> & { readonly operator: string; readonly operand: Expression })
  | (Node<'postfix'> & { readonly operator: string; readonly base: Expression })
  | (Node<'member'> & { readonly base: Expression; readonly name: string; readonly arrow: boolean })
  | (Node<'subscript'> & { readonly base: Expression; readonly index: Expression })
  /** A chain such as `a + b + c` leans left to any depth, so walk `left` with a loop. */
  | (Node<'binary'> & { readonly operator: string; readonly left: Expression; readonly right: Expression })
  | (Node<'assign'> & { readonly operator: string; readonly target: Expression; readonly value: Expression })
  | (Node<'conditional'> & {
      readonly condition: Expression;
      /** Null in `a ?: b`. */
      readonly accept: Expression | null;
      readonly reject: Expression;
    })
  | (Node<'generic'> & {
      readonly selector: Expression;
      /** `default` has no type. */
      readonly choices: readonly { readonly type: TypeName | null; readonly value: Expression }[];
    })
  | (Node<'cast' | 'reinterpret' | 'convertvector'> & {
      readonly type: TypeName;
      readonly operand: Expression;
    })
  | (Node<'compatible'> & { readonly types: readonly [TypeName, TypeName] })
  | (Node<'compound'> & { readonly type: TypeName; readonly list: InitialiserList })
  | (Node<'sizeof' | 'alignof' | 'vec_step'> & { readonly operand: Expression | TypeName })
  | (Node<'offsetof'> & { readonly type: TypeName; readonly designators: readonly Designator[] })
  | (Node<'statements'> & { readonly block: Block });

export interface Block extends Node<'block'> {
  readonly statements: readonly Statement[];
}

/** `do` tests after its body; `while` is a `for` with only a condition. */
export interface Loop extends Node<'for' | 'do'> {
  readonly start: Statement | null;
  readonly condition: Expression | null;
  readonly step: Expression | null;
  readonly body: Statement;
  readonly attributes: readonly Attribute[];
}

/** A whole `else if` chain. */
export interface If extends Node<'if'> {
  readonly arms: readonly { readonly condition: Expression; readonly body: Statement }[];
  readonly otherwise: Statement | null;
}

/** `default` has no values; `last` ends a range. */
export interface Case extends Node<'case'> {
  readonly first: Expression | null;
  readonly last: Expression | null;
}

export interface Pragma extends Node<'pragma'> {
  readonly text: string;
}

/** What may stand both in a block and at program scope. */
export type SharedItem =
  | Declaration
  | Pragma
  | (Node<'assertion'> & { readonly condition: Expression; readonly message: Expression | null })
  /** Text that did not parse. Its names may have been declared there, so their uses draw no further errors. */
  | (Node<'invalid'> & { readonly names: readonly string[] });

/** Labels stand on their own, before the statement that they mark. */
export type Statement =
  | SharedItem
  | Block
  | Loop
  | If
  | Case
  | (Node<'expression'> & { readonly expression: Expression })
  | (Node<'switch'> & { readonly selector: Expression; readonly body: Statement })
  | (Node<'label' | 'goto'> & { readonly name: string })
  | (Node<'return'> & { readonly value: Expression | null })
  | Node<'break' | 'continue'>;

export type ProgramItem = SharedItem | FunctionDefinition;
