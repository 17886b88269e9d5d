import { parseAssignment } from './expressions';
import { attributeWords, qualifiers } from './keywords';
import { atOldStyleParameters, parseOldStyleParameters } from './old-style';
import { NO_BLOCKS, type Parser } from './parser';
import { parseAttributes, parseSpecifiers } from './specifiers';
import type { Attribute, Declarator, Derivation, Qualifier, TypeName } from './syntax';

type Naming = 'named' | 'abstract' | 'either';

/** type = specifiers abstract-declarator */
export function parseTypeName(parser: Parser, naming: Naming = 'abstract'): TypeName {
  return parser.nested(() => {
    const specifiers = parseSpecifiers(parser);
    const declarator = parseDeclarator(parser, naming);
    return { kind: 'type', location: specifiers.location, specifiers, declarator };
  });
}

/** declarator = ('*' qualifier*)* (name | '(' declarator ')')? (array | parameters)* attributes */
export function parseDeclarator(parser: Parser, naming: Naming): Declarator {
  const attributes = parseAttributes(parser);
  const pointers: Derivation[] = [];
  while (parser.at('*')) {
    const { location } = parser.next();
    pointers.push({ kind: 'pointer', location, qualifiers: parseQualifiers(parser, attributes) });
  }
  const core = parseCore(parser, naming);
  const suffixes: Derivation[] = [];
  while (parser.at('[') || parser.at('(')) {
    suffixes.push(parser.at('[') ? parseArray(parser) : parseParameters(parser));
  }
  return {
    ...core,
    derivations: pointers.concat(suffixes.reverse(), core.derivations),
    attributes: attributes.concat(core.attributes, parseAttributes(parser)),
  };
}

function parseCore(parser: Parser, naming: Naming): Declarator {
  const { location } = parser.token;
  if (parser.at('^')) parser.fail(NO_BLOCKS);
  if (naming !== 'abstract' && parser.atName()) {
    return { name: parser.next(), location, derivations: [], attributes: [] };
  }
  const opensParameters =
    naming !== 'named' && (parser.peek().text === ')' || parser.startsType(parser.peek()));
  if (!opensParameters && parser.accept('(')) {
    const inner = parser.nested(() => parseDeclarator(parser, naming));
    parser.close(')', location);
    return inner;
  }
  if (naming === 'named') parser.fail("expected identifier or '('");
  return { name: null, location, derivations: [], attributes: [] };
}

function parseQualifiers(parser: Parser, attributes: Attribute[]): Qualifier[] {
  const found: Qualifier[] = [];
  for (;;) {
    const { text } = parser.token;
    if (qualifiers.has(text)) found.push(qualifiers.get(parser.next().text)!);
    else if (!attributeWords.has(text)) return found;
    else for (const attribute of parseAttributes(parser)) attributes.push(attribute);
  }
}

/** array = '[' 'static'? qualifier* assignment? ']' */
function parseArray(parser: Parser): Derivation {
  const { location } = parser.next();
  parser.accept('static');
  const found = parseQualifiers(parser, []);
  parser.accept('static');
  const length = parser.at(']') ? null : parser.nested(() => parseAssignment(parser));
  parser.close(']', location);
  return { kind: 'array', location, length, qualifiers: found };
}

/** parameters = '(' (specifiers declarator (',' specifiers declarator)*)? ')' */
function parseParameters(parser: Parser): Derivation {
  const { location } = parser.next();
  if (atOldStyleParameters(parser))
    return { kind: 'function', location, parameters: parseOldStyleParameters(parser) };
  const parameters: TypeName[] = [];
  if (!parser.at(')')) {
    do {
      if (parser.at('...')) parser.fail('invalid prototype, variadic arguments are not allowed in OpenCL');
      parameters.push(parseTypeName(parser, 'either'));
    } while (parser.accept(','));
  }
  parser.close(')', location);
  return { kind: 'function', location, parameters };
}
