import { PRECEDENCE } from '../../lexical';
import { parseDesignators, parseInitialiserList } from './declarations';
import { parseTypeName } from './declarators';
import { alignofWords } from './keywords';
import { NO_BLOCKS, type Parser } from './parser';
import { parseBlock } from './statements';
import type { Expression, TypeName } from './syntax';

const assignmentOperators = new Set('= *= /= %= += -= <<= >>= &= ^= |='.split(' '));
const prefixOperators = new Set('++ -- & * + - ~ !'.split(' '));

/** expression = assignment (',' assignment)* */
export function parseExpression(parser: Parser): Expression {
  const first = parseAssignment(parser);
  if (!parser.at(',')) return first;
  const items = [first];
  while (parser.accept(',')) items.push(parseAssignment(parser));
  return { kind: 'comma', location: first.location, items };
}

/** assignment = conditional (assignment-operator assignment)? */
export function parseAssignment(parser: Parser): Expression {
  const target = parseConditional(parser);
  if (!assignmentOperators.has(parser.token.text)) return target;
  const { text: operator, location } = parser.next();
  return { kind: 'assign', location, operator, target, value: parser.nested(() => parseAssignment(parser)) };
}

/** conditional = binary ('?' expression? ':' conditional)? */
export function parseConditional(parser: Parser): Expression {
  const condition = parseBinary(parser, 1);
  if (!parser.at('?')) return condition;
  const { location } = parser.next();
  return parser.nested(() => {
    const accept = parser.at(':') ? null : parseExpression(parser);
    parser.expect(':');
    return { kind: 'conditional', location, condition, accept, reject: parseConditional(parser) };
  });
}

/** binary = unary (binary-operator unary)*, by precedence */
function parseBinary(parser: Parser, lowest: number): Expression {
  let left = parseUnary(parser);
  for (;;) {
    const precedence = PRECEDENCE.get(parser.token.text) ?? 0;
    if (precedence < lowest) return left;
    const { text: operator, location } = parser.next();
    const right = parser.nested(() => parseBinary(parser, precedence + 1));
    left = { kind: 'binary', location, operator, left, right };
  }
}

/** unary = prefix-operator unary | measure | '(' type ')' unary | postfix */
function parseUnary(parser: Parser): Expression {
  while (parser.accept('__extension__'));
  const { text, location } = parser.token;
  if (prefixOperators.has(text)) {
    parser.next();
    return { kind: 'prefix', location, operator: text, operand: parser.nested(() => parseUnary(parser)) };
  }
  if (text === 'sizeof' || text === 'vec_step') return parseMeasure(parser, text);
  if (alignofWords.has(text)) return parseMeasure(parser, 'alignof');
  if (!atTypeInParentheses(parser)) return parseSuffixes(parser, parsePrimary(parser));
  const type = parseTypeInParentheses(parser);
  if (parser.at('{')) return parseCompoundLiteral(parser, type);
  return { kind: 'cast', location, type, operand: parser.nested(() => parseUnary(parser)) };
}

const atTypeInParentheses = (parser: Parser): boolean => parser.at('(') && parser.startsType(parser.peek());

function parseTypeInParentheses(parser: Parser): TypeName {
  const { location } = parser.next();
  const type = parseTypeName(parser);
  parser.close(')', location);
  return type;
}

function parseCompoundLiteral(parser: Parser, type: TypeName): Expression {
  const list = parseInitialiserList(parser);
  return parseSuffixes(parser, { kind: 'compound', location: type.location, type, list });
}

/** measure = ('sizeof' | '_Alignof' | 'vec_step') ('(' type ')' | unary) */
function parseMeasure(parser: Parser, kind: 'sizeof' | 'alignof' | 'vec_step'): Expression {
  const { location } = parser.next();
  return parser.nested(() => {
    if (!atTypeInParentheses(parser)) return { kind, location, operand: parseUnary(parser) };
    const type = parseTypeInParentheses(parser);
    return { kind, location, operand: parser.at('{') ? parseCompoundLiteral(parser, type) : type };
  });
}

/** postfix = primary suffix* */
function parseSuffixes(parser: Parser, primary: Expression): Expression {
  let expression = primary;
  for (let levels = 1; suffixStarts.has(parser.token.text); levels++) {
    const base = expression;
    expression = parser.nested(() => parseSuffix(parser, base), levels);
  }
  return expression;
}

const suffixStarts = new Set('[ ( . -> ++ --'.split(' '));

/** suffix = '[' expression ']' | '(' arguments ')' | ('.' | '->') name | '++' | '--' */
function parseSuffix(parser: Parser, base: Expression): Expression {
  const { text, location } = parser.next();
  if (text === '[') {
    const index = parseExpression(parser);
    parser.close(']', location);
    return { kind: 'subscript', location: base.location, base, index };
  }
  if (text === '(') {
    const operands: Expression[] = [];
    if (!parser.at(')')) {
      do operands.push(parseAssignment(parser));
      while (parser.accept(','));
    }
    parser.close(')', location);
    return { kind: 'call', location: base.location, callee: base, operands };
  }
  if (text === '++' || text === '--') return { kind: 'postfix', location, operator: text, base };
  const name = parser.expectName();
  return { kind: 'member', location: name.location, base, name: name.text, arrow: text === '->' };
}

/** primary = name | number | character | string+ | '(' expression ')' | '(' block ')' */
function parsePrimary(parser: Parser): Expression {
  const { kind, text, location } = parser.token;
  if (kind === 'number') return { kind, location, text: parser.next().text };
  if (atQuoted(parser, 'character')) {
    const isWide = parser.accept('L');
    return { kind: 'character', location, text: parser.next().text, isWide };
  }
  if (atQuoted(parser, 'string')) return parseString(parser);
  if (text === '(') return parser.nested(() => parseGroup(parser));
  if (text === '^') parser.fail(NO_BLOCKS);
  if (text === '__builtin_offsetof') return parser.nested(() => parseOffsetOf(parser));
  if (text === '__builtin_astype') return parser.nested(() => parseConversion(parser, 'reinterpret'));
  if (text === '__builtin_convertvector' && !parser.isDeclared(text))
    return parser.nested(() => parseConversion(parser, 'convertvector'));
  if (text === '__builtin_types_compatible_p' && !parser.isDeclared(text))
    return parser.nested(() => parseTypesCompatible(parser));
  if (text === '_Generic') return parser.nested(() => parseGeneric(parser));
  if (parser.isTypeName(text)) parser.fail(`unexpected type name '${text}': expected expression`);
  if (text !== 'true' && text !== 'false' && !parser.atName()) parser.fail('expected expression');
  return { kind: 'name', location, text: parser.next().text };
}

/** The `L` of a wide literal is a token of its own, so that a macro of that name still expands before a quote. */
const atQuoted = (parser: Parser, kind: 'character' | 'string'): boolean =>
  parser.peek(parser.at('L') ? 1 : 0).kind === kind;

function parseString(parser: Parser): Expression {
  const { location } = parser.token;
  const pieces: string[] = [];
  let isWide = false;
  while (atQuoted(parser, 'string')) {
    if (parser.accept('L')) isWide = true;
    pieces.push(parser.next().text);
  }
  return { kind: 'string', location, pieces, isWide };
}

function parseGroup(parser: Parser): Expression {
  const { location } = parser.next();
  const group: Expression = parser.at('{')
    ? { kind: 'statements', location, block: parseBlock(parser) }
    : { kind: 'group', location, inner: parseExpression(parser) };
  parser.close(')', location);
  return group;
}

/** '_Generic' '(' assignment (',' (type | 'default') ':' assignment)+ ')' */
function parseGeneric(parser: Parser): Expression {
  const { location } = parser.next();
  parser.expect('(');
  const selector = parseAssignment(parser);
  const choices = [];
  parser.expect(',');
  do {
    const type = parser.accept('default') ? null : parseTypeName(parser);
    parser.expect(':');
    choices.push({ type, value: parseAssignment(parser) });
  } while (parser.accept(','));
  parser.expect(')');
  return { kind: 'generic', location, selector, choices };
}

/** '__builtin_offsetof' '(' type ',' name designator* ')' */
function parseOffsetOf(parser: Parser): Expression {
  const { location } = parser.next();
  parser.expect('(');
  const type = parseTypeName(parser);
  parser.expect(',');
  const field = { kind: 'field', location: parser.token.location, name: parser.expectName().text } as const;
  const designators = [field, ...parseDesignators(parser)];
  parser.expect(')');
  return { kind: 'offsetof', location, type, designators };
}

/** '__builtin_types_compatible_p' '(' type ',' type ')' */
function parseTypesCompatible(parser: Parser): Expression {
  const { location } = parser.next();
  parser.expect('(');
  const first = parseTypeName(parser);
  parser.expect(',');
  const second = parseTypeName(parser);
  parser.expect(')');
  return { kind: 'compatible', location, types: [first, second] };
}

/** ('__builtin_astype' | '__builtin_convertvector') '(' assignment ',' type ')' */
function parseConversion(parser: Parser, kind: 'reinterpret' | 'convertvector'): Expression {
  const { location } = parser.next();
  parser.expect('(');
  const operand = parseAssignment(parser);
  parser.expect(',');
  const type = parseTypeName(parser);
  parser.expect(')');
  return { kind, location, type, operand };
}

export function parseTypeOrExpression(parser: Parser): Expression | TypeName {
  return parser.startsType(parser.token)
    ? parseTypeName(parser)
    : parser.nested(() => parseAssignment(parser));
}
