import type { Location } from '../../diagnostics';
import { parseAssertion, parseDeclaration } from './declarations';
import { parseConditional, parseExpression } from './expressions';
import { assemblyWords } from './keywords';
import type { Parser } from './parser';
import { parseAttributes } from './specifiers';
import type { Attribute, Block, Case, Expression, If, Loop, Pragma, Statement } from './syntax';

/** block = '{' (label | statement)* '}' */
export function parseBlock(parser: Parser): Block {
  const { location } = parser.next();
  const statements: Statement[] = [];
  parser.scoped(() => {
    while (!parser.at('}') && !parser.atEnd) {
      statements.push(parser.recovering(() => parser.nested(() => parseItem(parser, statements))));
    }
  });
  const trailing = parser.takePragmas();
  parser.close('}', location);
  return { kind: 'block', location, statements: statements.concat(trailing) };
}

/** The body of an `if`, loop or `switch`: one statement, after any labels. */
function parseBody(parser: Parser): Statement {
  const { location } = parser.token;
  if (parser.at('{')) return parseBlock(parser);
  const statements: Statement[] = [];
  let item: Statement;
  do {
    item = parser.nested(() => parseItem(parser, statements));
    statements.push(item);
  } while (item.kind === 'label' || item.kind === 'case');
  if (item.kind === 'declaration') parser.fail('expected expression', item.location);
  return { kind: 'block', location, statements };
}

/** Pragmas before the item go to `earlier`, but for those that ask to unroll it. */
function parseItem(parser: Parser, earlier: Statement[]): Statement {
  const hints: Attribute[] = [];
  for (const pragma of parser.takePragmas()) {
    const hint = unrollHint(pragma);
    if (hint) hints.push(hint);
    else earlier.push(pragma);
  }
  const attributes = parseAttributes(parser);
  const { text, location } = parser.token;
  switch (text) {
    case '{':
      return parseBlock(parser);
    case ';':
      parser.next();
      return { kind: 'block', location, statements: [] };
    case 'if':
      return parseIf(parser);
    case 'switch':
      return { kind: 'switch', location, selector: parseHeader(parser), body: parseBody(parser) };
    case 'for':
    case 'while':
    case 'do':
      return parser.scoped(() => parseLoop(parser, hints.concat(attributes)));
    case 'case':
    case 'default':
      return parseCase(parser);
    case 'break':
    case 'continue':
    case 'goto':
    case 'return':
      return parseJump(parser, text);
    case '_Static_assert':
      return parseAssertion(parser);
  }
  if (!parser.atName() || parser.peek().text !== ':') return parseSimple(parser, attributes);
  parser.next();
  parser.next();
  return { kind: 'label', location, name: text };
}

/** A count that is out of range leaves the choice to the compiler, as a hint may. */
function unrollHint({ text, location }: Pragma): Attribute | null {
  const hint = (count?: string): Attribute => ({
    name: 'opencl_unroll_hint',
    location,
    operands: count ? [{ kind: 'number', location, text: count }] : [],
  });
  if (text === 'unroll') return hint();
  if (text === 'nounroll') return hint('1');
  const count = /^unroll ([1-9]\d{0,8})$/.exec(text)?.[1];
  return count ? hint(count) : null;
}

/** simple = declaration | expression ';' */
function parseSimple(parser: Parser, attributes: readonly Attribute[]): Statement {
  while (parser.accept('__extension__'));
  const { text, location } = parser.token;
  if (assemblyWords.has(text) && !parser.isDeclared(text)) parser.fail('inline assembly is not supported');
  const isUnknownType = parser.atName() && !parser.isDeclared(text) && parser.peek().kind === 'identifier';
  if (parser.startsType(parser.token) || parser.atAutoType || isUnknownType)
    return parseDeclaration(parser, attributes);
  const expression = parseExpression(parser);
  parser.expectSemicolon('after expression');
  return { kind: 'expression', location, expression };
}

/** header = keyword '(' expression ')' */
function parseHeader(parser: Parser): Expression {
  const { location } = parser.expect('(', `after '${parser.next().text}'`);
  const expression = parseExpression(parser);
  parser.close(')', location);
  return expression;
}

/** if = header body ('else' header body)* ('else' body)? */
function parseIf(parser: Parser): If {
  const { location } = parser.token;
  const arms = [];
  do {
    const condition = parseHeader(parser);
    const [emptyBody, opensWithIf] = [emptyBodyAt(parser), parser.at('if')];
    const body = parseBody(parser);
    arms.push({ condition, body });
    if (parser.accept('else')) continue;
    if (emptyBody) parser.diagnostics.warning(emptyBody, 'if statement has empty body');
    const inner = opensWithIf && body.kind === 'block' ? body.statements.at(-1) : undefined;
    if (inner?.kind === 'if' && (inner.otherwise || inner.arms.length > 1))
      parser.diagnostics.warning(
        inner.location,
        "add braces: the 'else' belongs to this 'if', and not to the one before it",
      );
    return { kind: 'if', location, arms, otherwise: null };
  } while (parser.at('if'));
  return { kind: 'if', location, arms, otherwise: parseBody(parser) };
}

/** The place of a `;` that is written straight after a header. One that an empty macro leaves there is meant. */
function emptyBodyAt(parser: Parser): Location | null {
  if (!parser.at(';')) return null;
  const [from, to] = [parser.peek(-1).location, parser.token.location];
  const isAdjacent =
    from.file === to.file && /^\)[ \t]*;$/.test(to.file.text.slice(from.offset, to.offset + 1));
  return isAdjacent ? to : null;
}

/** An empty body is only suspect before a block, which was surely meant to be the body. */
function parseLoopBody(parser: Parser): Statement {
  const emptyBody = emptyBodyAt(parser);
  if (emptyBody && parser.peek().text === '{') parser.diagnostics.warning(emptyBody, 'loop has empty body');
  return parseBody(parser);
}

/** loop = header body | 'do' body header ';' | 'for' '(' (simple | ';') expression? ';' expression? ')' body */
function parseLoop(parser: Parser, attributes: readonly Attribute[]): Loop {
  const common = { location: parser.token.location, attributes, start: null, step: null };
  if (parser.at('while')) {
    return { ...common, kind: 'for', condition: parseHeader(parser), body: parseLoopBody(parser) };
  }
  if (parser.accept('do')) {
    const body = parseBody(parser);
    if (!parser.at('while')) parser.fail("expected 'while' in do/while loop");
    const condition = parseHeader(parser);
    parser.expectSemicolon('after do/while statement');
    return { ...common, kind: 'do', condition, body };
  }
  parser.next();
  const opening = parser.expect('(', "after 'for'").location;
  const start = parser.accept(';') ? null : parseSimple(parser, []);
  const condition = parser.at(';') ? null : parseExpression(parser);
  parser.expect(';', "in 'for' statement specifier");
  const step = parser.at(')') ? null : parseExpression(parser);
  parser.close(')', opening);
  return { ...common, kind: 'for', start, condition, step, body: parseLoopBody(parser) };
}

/** case = ('case' conditional ('...' conditional)? | 'default') ':' */
function parseCase(parser: Parser): Case {
  const { text, location } = parser.next();
  const first = text === 'case' ? parseConditional(parser) : null;
  const last = first && parser.accept('...') ? parseConditional(parser) : null;
  parser.expect(':', `after '${text}'`);
  return { kind: 'case', location, first, last };
}

/** jump = ('break' | 'continue' | 'goto' name | 'return' expression?) ';' */
function parseJump(parser: Parser, kind: 'break' | 'continue' | 'goto' | 'return'): Statement {
  const { location } = parser.next();
  let jump: Statement;
  if (kind === 'goto') jump = { kind, location: parser.token.location, name: parser.expectName().text };
  else if (kind === 'return')
    jump = { kind, location, value: parser.at(';') ? null : parseExpression(parser) };
  else jump = { kind, location };
  parser.expectSemicolon(`after ${kind} statement`);
  return jump;
}
