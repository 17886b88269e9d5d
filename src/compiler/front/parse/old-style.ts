/** Parameters in the old style, which C99 still has: `int f(a, b) int a, b; { ... }`. */
import { parseDeclarator } from './declarators';
import { attributeWords } from './keywords';
import type { Parser } from './parser';
import { parseSpecifiers } from './specifiers';
import type { TypeName } from './syntax';

/** After the opening parenthesis: whether a list of plain names follows, and then a declaration. */
export function atOldStyleParameters(parser: Parser): boolean {
  for (let ahead = 0; ; ahead += 2) {
    const [name, after, next] = [parser.peek(ahead), parser.peek(ahead + 1), parser.peek(ahead + 2)];
    if (name.kind !== 'identifier' || parser.startsType(name)) return false;
    if (after.text !== ',')
      return after.text === ')' && parser.startsType(next) && !attributeWords.has(next.text);
  }
}

/** name (',' name)* ')' (specifiers declarator (',' declarator)* ';')+ */
export function parseOldStyleParameters(parser: Parser): TypeName[] {
  const names = [];
  do names.push(parser.expectName());
  while (parser.accept(','));
  parser.expect(')');
  const undeclared = new Set(names.map(({ text }) => text));
  const declared = new Map<string, TypeName>();
  while (!parser.at('{')) {
    const specifiers = parseSpecifiers(parser);
    do {
      const declarator = parser.nested(() => parseDeclarator(parser, 'named'));
      const { text, location } = declarator.name!;
      if (!undeclared.delete(text)) parser.fail(`'${text}' is no parameter, or is declared twice`, location);
      declared.set(text, { kind: 'type', location: specifiers.location, specifiers, declarator });
    } while (parser.accept(','));
    parser.expectSemicolon('at end of declaration');
  }
  return names.map(
    ({ text, location }) =>
      declared.get(text) ?? parser.fail(`parameter '${text}' was not declared`, location),
  );
}
