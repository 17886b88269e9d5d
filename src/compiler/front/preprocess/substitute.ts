/** Builds the replacement of one use of a macro: its body with arguments, `#` and `##` applied (C99 6.10.3). */
import type { Diagnostics } from '../../diagnostics';
import { isHash, isPaste, lexFragment, makeToken, type PpToken, spell } from './lexer';
import { COST_OF_USE } from './limits';
import { type Macro, optionalPartEnd } from './macro';

export interface MacroUse {
  readonly name: PpToken;
  readonly macro: Macro;
  /** One per parameter, as written. */
  readonly arguments: readonly (readonly PpToken[])[];
  expandedArgument(index: number): readonly PpToken[];
  /** Counts work against the expansion limit. */
  spend(amount: number): void;
}

export function substitute(use: MacroUse, diagnostics: Diagnostics): PpToken[] {
  const { parameters, variadic } = use.macro;
  const body = variadic ? resolveOptionalParts(use) : use.macro.body;
  const result: PpToken[] = [];
  /** Whether the operand to the left gave no tokens, so that `##` has nothing to paste onto. */
  let leftIsEmpty = true;
  let pendingSpace = false;
  use.spend(use.macro.body.length + COST_OF_USE);

  for (let at = 0; at < body.length; at++) {
    const pasting = isPaste(body[at]!);
    while (at < body.length - 1 && isPaste(body[at]!)) at++;
    const token = body[at]!;
    const index = parameters?.get(token.text);

    let operand: readonly PpToken[];
    if (parameters && isHash(token)) {
      operand = [stringify(use.arguments[parameters.get(body[++at]!.text)!]!, use)];
    } else if (index === undefined) {
      operand =
        token.kind === 'end' ? [] : [makeToken(token.kind, token.text, use.name.location, token.spaceBefore)];
    } else {
      const asWritten = pasting || (at + 1 < body.length && isPaste(body[at + 1]!));
      operand = asWritten ? use.arguments[index]! : use.expandedArgument(index);
      use.spend(operand.length);
    }

    const [first] = operand;
    const pastes = pasting && !leftIsEmpty;
    if (!pasting) pendingSpace ||= token.spaceBefore;
    if (pastes && variadic && index === use.arguments.length - 1 && result.at(-1)!.text === ',') {
      // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma before an empty list.
      if (first) result.push(first);
      else result.pop();
      leftIsEmpty = !first;
    } else if (first) {
      if (pastes) result.push(...paste(result.pop()!, first, use, diagnostics));
      else result.push(withSpace(first, pendingSpace));
      leftIsEmpty = pendingSpace = false;
    } else if (!pasting) leftIsEmpty = true;
    for (let rest = 1; rest < operand.length; rest++) result.push(operand[rest]!);
  }
  return result;
}

export function withSpace(token: PpToken, spaceBefore: boolean): PpToken {
  if (token.spaceBefore === spaceBefore) return token;
  return makeToken(token.kind, token.text, token.location, spaceBefore, token.frozen);
}

/** Replaces each `__VA_OPT__(...)` by its contents, or by an `end` token, which stands for an empty operand. */
function resolveOptionalParts(use: MacroUse): PpToken[] {
  const { body } = use.macro;
  const resolved: PpToken[] = [];
  for (let at = 0; at < body.length; at++) {
    const token = body[at]!;
    if (token.text !== '__VA_OPT__') {
      resolved.push(token);
      continue;
    }
    const end = optionalPartEnd(body, at);
    const wanted = end > at + 2 && use.expandedArgument(use.arguments.length - 1).length > 0;
    resolved.push(
      withSpace(wanted ? body[at + 2]! : makeToken('end', '', token.location), token.spaceBefore),
    );
    if (wanted) for (let rest = at + 3; rest < end; rest++) resolved.push(body[rest]!);
    at = end;
  }
  return resolved;
}

export const quote = (text: string): string => `"${escapeQuotes(text)}"`;
const escapeQuotes = (text: string): string => text.replace(/["\\]/g, '\\$&');

function stringify(argument: readonly PpToken[], use: MacroUse): PpToken {
  for (const token of argument) use.spend(token.text.length);
  const escaped = argument.map((token) =>
    token.kind === 'string' || token.kind === 'character'
      ? { ...token, text: escapeQuotes(token.text) }
      : token,
  );
  const text = `"${spell(escaped)}"`;
  // A stray backslash at the end would escape the closing quote.
  const last = argument.at(-1);
  return makeToken(
    last?.kind === 'other' && last.text === '\\' ? 'other' : 'string',
    text,
    use.name.location,
  );
}

function paste(left: PpToken, right: PpToken, use: MacroUse, diagnostics: Diagnostics): PpToken[] {
  // The parser joins the two halves of a wide literal.
  if (left.text === 'L' && (right.kind === 'string' || right.kind === 'character'))
    return [makeToken(left.kind, left.text, left.location, left.spaceBefore, true), withSpace(right, false)];
  const text = left.text + right.text;
  const { location } = use.name;
  use.spend(text.length);
  const [token, extra] = text === '/*' ? [] : lexFragment(text, location, diagnostics);
  if (token && !extra) return [withSpace(token, left.spaceBefore)];
  diagnostics.error(location, `pasting formed '${text}', an invalid preprocessing token`);
  return [left, right];
}
