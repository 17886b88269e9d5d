/** Reads what follows `#define`. */
import type { Diagnostics } from '../../diagnostics';
import { isHash, isPaste, type PpToken, spell } from './lexer';

export interface Macro {
  /** The position of each parameter, by name. Null for an object-like macro. */
  readonly parameters: ReadonlyMap<string, number> | null;
  /** Whether the last parameter takes all remaining arguments. */
  readonly variadic: boolean;
  readonly body: readonly PpToken[];
  /** The name in the `#define`. */
  readonly definedAt: PpToken | null;
  /** For `__LINE__` and its like: gives the one token that a use stands for. */
  readonly compute?: (use: PpToken) => PpToken;
}

export type MacroTable = Map<string, Macro>;

/** Carries a fault that ends one directive, after which preprocessing goes on. */
export class DirectiveError extends Error {
  constructor(
    readonly token: PpToken,
    message: string,
  ) {
    super(message);
  }
}

export function macroName(directive: PpToken, operands: readonly PpToken[]): PpToken {
  const [name] = operands;
  if (!name) throw new DirectiveError(directive, 'macro name missing');
  if (name.kind !== 'identifier') throw new DirectiveError(name, 'macro name must be an identifier');
  return name;
}

export function defineMacro(
  directive: PpToken,
  operands: readonly PpToken[],
  macros: MacroTable,
  diagnostics: Diagnostics,
): void {
  const name = macroName(directive, operands);
  if (name.text === 'defined') throw new DirectiveError(name, "'defined' cannot be used as a macro name");
  const takesArguments = operands[1]?.text === '(' && !operands[1].spaceBefore;
  const { parameters, variadic, end } = takesArguments
    ? readParameters(operands)
    : { parameters: null, variadic: false, end: 1 };
  const macro: Macro = { parameters, variadic, body: operands.slice(end), definedAt: name };
  checkOperators(macro);

  const previous = macros.get(name.text);
  if (previous && describe(previous) !== describe(macro)) {
    diagnostics.warning(name.location, `'${name.text}' macro redefined`);
    if (previous.definedAt) diagnostics.note(previous.definedAt.location, 'previous definition is here');
  }
  macros.set(name.text, macro);
}

function describe({ parameters, variadic, body, compute }: Macro): string {
  return JSON.stringify([parameters && [...parameters.keys()], variadic, !compute && spell(body)]);
}

/** name ( [parameter {, parameter}] [,] [...] ) */
function readParameters(operands: readonly PpToken[]) {
  const parameters = new Map<string, number>();
  let at = 2;
  const next = (): PpToken => {
    const token = operands[at++];
    if (!token) throw new DirectiveError(operands.at(-1)!, "missing ')' in macro parameter list");
    return token;
  };
  if (operands[at]?.text === ')') return { parameters, variadic: false, end: at + 1 };
  for (;;) {
    const token = next();
    const unnamed = token.text === '...';
    if (!unnamed && token.kind !== 'identifier')
      throw new DirectiveError(token, 'invalid token in macro parameter list');
    const name = unnamed ? '__VA_ARGS__' : token.text;
    if (parameters.has(name)) throw new DirectiveError(token, `duplicate macro parameter name '${name}'`);
    parameters.set(name, parameters.size);

    const namedRest = !unnamed && operands[at]?.text === '...';
    if (namedRest) at++;
    const variadic = unnamed || namedRest;
    const separator = next();
    if (separator.text === ')') return { parameters, variadic, end: at };
    if (variadic) throw new DirectiveError(separator, "missing ')' in macro parameter list");
    if (separator.text !== ',') throw new DirectiveError(separator, 'expected comma in macro parameter list');
  }
}

function checkOperators({ parameters, variadic, body }: Macro): void {
  body.forEach((token, at) => {
    if (isPaste(token) && (at === 0 || at === body.length - 1))
      throw new DirectiveError(
        token,
        `'##' cannot appear at ${at === 0 ? 'start' : 'end'} of macro expansion`,
      );
    if (parameters && isHash(token) && !parameters.has(body[at + 1]?.text ?? ''))
      throw new DirectiveError(token, "'#' is not followed by a macro parameter");
    if (variadic && token.text === '__VA_OPT__' && optionalPartEnd(body, at) < 0)
      throw new DirectiveError(token, "'__VA_OPT__' needs parentheses, with no other '__VA_OPT__' inside");
  });
}

/** The index of the `)` that closes the `__VA_OPT__` at `start`, or -1. */
export function optionalPartEnd(body: readonly PpToken[], start: number): number {
  if (body[start + 1]?.text !== '(') return -1;
  let depth = 0;
  for (let at = start + 1; at < body.length && body[at]!.text !== '__VA_OPT__'; at++) {
    if (body[at]!.text === '(') depth++;
    else if (body[at]!.text === ')' && --depth === 0) return at;
  }
  return -1;
}
