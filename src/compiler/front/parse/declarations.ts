import { parseDeclarator } from './declarators';
import { parseAssignment, parseConditional } from './expressions';
import type { Parser } from './parser';
import { parseSpecifiers } from './specifiers';
import { parseBlock } from './statements';
import type {
  Attribute,
  Declaration,
  Declarator,
  Designator,
  Initialiser,
  InitialiserItem,
  InitialiserList,
  ProgramItem,
  SharedItem,
  Specifiers,
} from './syntax';

/** item = assertion | specifiers declarator block | declaration */
export function parseProgramItem(parser: Parser): ProgramItem {
  if (parser.at('_Static_assert')) return parseAssertion(parser);
  if (parser.token.kind !== 'identifier') parser.fail("expected identifier or '('");
  const specifiers = parseSpecifiers(parser);
  const declarator = parser.at(';') ? null : parseDeclaredName(parser, specifiers);
  const signature = declarator?.derivations.at(-1);
  if (!declarator || signature?.kind !== 'function' || !parser.at('{')) {
    return finishDeclaration(parser, specifiers, declarator, 'after top level declarator');
  }
  return parser.scoped(() => {
    for (const { name } of signature.parameters.map((parameter) => parameter.declarator)) {
      if (name) parser.declare(name.text, false);
    }
    return {
      kind: 'definition',
      location: declarator.location,
      specifiers,
      declarator,
      body: parseBlock(parser),
    };
  });
}

/** declaration = specifiers (declarator ('=' initialiser)? (',' declarator ('=' initialiser)?)*)? ';' */
export function parseDeclaration(parser: Parser, attributes: readonly Attribute[]): Declaration {
  const specifiers = parseSpecifiers(parser, attributes);
  const first = parser.at(';') ? null : parseDeclaredName(parser, specifiers);
  if (parser.at('{')) parser.fail('function definition is not allowed here');
  return finishDeclaration(parser, specifiers, first, 'at end of declaration');
}

function parseDeclaredName(parser: Parser, specifiers: Specifiers): Declarator {
  const declarator = parseDeclarator(parser, 'named');
  parser.declare(declarator.name!.text, specifiers.storage === 'typedef');
  return declarator;
}

function finishDeclaration(
  parser: Parser,
  specifiers: Specifiers,
  first: Declarator | null,
  where: string,
): Declaration {
  const items = [];
  for (let declarator = first; declarator; ) {
    items.push({ declarator, initialiser: parser.accept('=') ? parseInitialiser(parser) : null });
    declarator = parser.accept(',') ? parseDeclaredName(parser, specifiers) : null;
  }
  parser.expectSemicolon(where);
  return { kind: 'declaration', location: specifiers.location, specifiers, items };
}

/** assertion = '_Static_assert' '(' conditional (',' string)? ')' ';' */
export function parseAssertion(parser: Parser): SharedItem {
  const { location } = parser.next();
  parser.expect('(');
  const condition = parseConditional(parser);
  const message = parser.accept(',') ? parseConditional(parser) : null;
  parser.expect(')');
  parser.expectSemicolon('after static assertion');
  return { kind: 'assertion', location, condition, message };
}

function parseInitialiser(parser: Parser): Initialiser {
  return parser.at('{') ? parseInitialiserList(parser) : parseAssignment(parser);
}

/** list = '{' (designation? initialiser ','?)* '}' */
export function parseInitialiserList(parser: Parser): InitialiserList {
  const { location } = parser.next();
  const items: InitialiserItem[] = [];
  parser.nested(() => {
    while (!parser.at('}')) {
      items.push({ designators: parseDesignation(parser), value: parseInitialiser(parser) });
      if (!parser.accept(',')) break;
    }
  });
  parser.close('}', location);
  return { kind: 'list', location, items };
}

/** designation = designator+ '=', or GCC's old `name:` and `[index]` without the `=` */
function parseDesignation(parser: Parser): Designator[] {
  const { location, text: name } = parser.token;
  const isOldField = parser.atName() && parser.peek().text === ':';
  if (isOldField) {
    parser.next();
    parser.next();
  }
  const designators: Designator[] = isOldField
    ? [{ kind: 'field', location, name }]
    : parseDesignators(parser);
  if (isOldField || (designators.length === 1 && designators[0]!.kind === 'index' && !parser.at('=')))
    parser.diagnostics.warning(location, "old style of designator: write '.name =' or '[index] ='");
  else if (designators.length > 0) parser.expect('=', 'after designator');
  return designators;
}

/** designator = '.' name | '[' conditional ('...' conditional)? ']' */
export function parseDesignators(parser: Parser): Designator[] {
  const designators: Designator[] = [];
  for (;;) {
    const { location } = parser.token;
    if (parser.accept('.')) designators.push({ kind: 'field', location, name: parser.expectName().text });
    else if (parser.accept('[')) {
      const index = parseConditional(parser);
      const last = parser.accept('...') ? parseConditional(parser) : null;
      designators.push({ kind: 'index', location, index, last });
      parser.close(']', location);
    } else return designators;
  }
}
