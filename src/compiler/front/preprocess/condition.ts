/** Decides a `#if`: replaces macros, `defined` and the `__has_` tests, then does the arithmetic. */
import { CLANG_BUILTINS } from '../../clang-builtins';
import { ATTRIBUTES, attributeName } from '../../lexical';
import { evaluateInteger } from './arithmetic';
import { Expander, type PreprocessorState, readFrom } from './expander';
import { type HeaderName, readHeaderName } from './includes';
import { makeToken, type PpToken } from './lexer';
import { DirectiveError, macroName } from './macro';

/** Code that asks for a compiler's own additions has a portable path too, so "no" is always a safe answer. */
const NAME_TESTS = new Map<string, (name: string) => boolean>([
  ['__has_attribute', (name) => ATTRIBUTES.has(attributeName(name))],
  ['__has_builtin', (name) => CLANG_BUILTINS.has(name)],
  ['__has_extension', () => false],
  ['__has_feature', () => false],
]);

export function isDefined(name: string, { macros }: PreprocessorState): boolean {
  return macros.has(name) || NAME_TESTS.has(name) || name === '__has_include';
}

export function evaluateCondition(
  directive: PpToken,
  operands: readonly PpToken[],
  state: PreprocessorState,
  headerExists: (header: HeaderName) => boolean,
): boolean {
  const expander = new Expander(readFrom(operands), state);

  function answer(test: PpToken): boolean | undefined {
    if (test.text === 'defined') return isDefined(readName(test, expander), state);
    if (test.text === '__has_include')
      return headerExists(readHeaderName(test, readParenthesised(test, expander), state));
    return NAME_TESTS.get(test.text)?.(readName(test, expander));
  }

  const tokens: PpToken[] = [];
  for (let token = expander.next(); token; token = expander.next()) {
    const holds = answer(token);
    tokens.push(holds === undefined ? token : makeToken('number', holds ? '1' : '0', token.location));
  }
  return evaluateInteger(directive, tokens) !== 0n;
}

/** name, or ( name ) */
function readName(test: PpToken, expander: Expander): string {
  const first = expander.nextUnexpanded();
  if (first?.text !== '(') return macroName(test, first ? [first] : []).text;
  const [name, extra] = readToClose(test, expander);
  if (extra) throw new DirectiveError(extra, `missing ')' after '${test.text}'`);
  return macroName(test, name ? [name] : []).text;
}

function readParenthesised(test: PpToken, expander: Expander): PpToken[] {
  if (expander.nextUnexpanded()?.text !== '(')
    throw new DirectiveError(test, `missing '(' after '${test.text}'`);
  return readToClose(test, expander);
}

function readToClose(test: PpToken, expander: Expander): PpToken[] {
  const tokens: PpToken[] = [];
  for (let depth = 0; ; ) {
    const token = expander.nextUnexpanded();
    if (!token) throw new DirectiveError(test, `missing ')' after '${test.text}'`);
    if (token.text === '(') depth++;
    else if (token.text === ')' && depth-- === 0) return tokens;
    tokens.push(token);
  }
}
