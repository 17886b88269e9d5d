import { attributeName } from '../../lexical';
import type { Token } from '../../token';
import { parseAssertion } from './declarations';
import { parseDeclarator } from './declarators';
import { parseConditional, parseTypeOrExpression } from './expressions';
import { attributeWords, ignoredWords, inlineWords, qualifiers, typeofWords, typeWords } from './keywords';
import type { Parser } from './parser';
import type {
  Attribute,
  BaseType,
  Declaration,
  EnumSpecifier,
  Expression,
  Qualifier,
  RecordSpecifier,
  SharedItem,
  Specifiers,
  TypeName,
} from './syntax';

/** specifiers = (storage | qualifier | 'kernel' | 'inline' | attributes | type-word | base)+ */
export function parseSpecifiers(parser: Parser, leading: readonly Attribute[] = []): Specifiers {
  const { location } = parser.token;
  const found = {
    storage: null as Specifiers['storage'],
    qualifiers: [] as Qualifier[],
    isKernel: false,
    isInline: false,
    attributes: [...leading],
  };
  const words: string[] = [];
  let base: BaseType | null = null;
  const first = parser.token;
  for (;;) {
    const { text, location: wordLocation } = parser.token;
    if (attributeWords.has(text) || text === '_Alignas') {
      for (const attribute of parseAttributes(parser)) found.attributes.push(attribute);
      continue;
    }
    refuseUnsupported(parser);
    if (qualifiers.has(text)) found.qualifiers.push(qualifiers.get(text)!);
    else if (inlineWords.has(text)) found.isInline = true;
    else if (text === 'kernel' || text === '__kernel') found.isKernel = true;
    else if (text === 'typedef' || text === 'extern' || text === 'static') {
      if (found.storage) parser.fail(`cannot combine with previous '${found.storage}' declaration specifier`);
      found.storage = text;
    } else if (typeWords.has(text)) {
      if (base && base.kind !== 'words') parser.fail(describeSecondType(text, base));
      base ??= { kind: 'words', location: wordLocation, words };
      words.push(text.replace(/^__|__$/g, ''));
    } else if (text === 'auto' || text === 'register') {
      parser.diagnostics.error(
        wordLocation,
        `OpenCL C does not support the '${text}' storage class specifier`,
      );
    } else if (!ignoredWords.has(text)) {
      if (base) return { location, base, ...found };
      if (atImplicitInt(parser, parser.token !== first)) {
        parser.diagnostics.warning(
          wordLocation,
          `type specifier missing before '${text}', defaults to 'int'`,
        );
        return { location, base: { kind: 'words', location: wordLocation, words: ['int'] }, ...found };
      }
      base = parseBase(parser);
      continue;
    }
    parser.next();
  }
}

/** C90's `const n = 1` and `f(int x) { ... }`, which clang takes with a warning. */
function atImplicitInt(parser: Parser, hasSpecifiers: boolean): boolean {
  const { text } = parser.token;
  if (!parser.atName() || parser.isTypeName(text) || parser.tags.has(text) || parser.atAutoType) return false;
  const next = parser.peek().text;
  if (next === '(') return parser.peek(2).text === ')' || parser.startsType(parser.peek(2));
  return hasSpecifiers && (next === '=' || next === '[');
}

function describeSecondType(word: string, first: BaseType): string {
  const isDefinition = ('body' in first && first.body) || ('members' in first && first.members);
  return isDefinition
    ? `expected ';' after ${first.kind}`
    : `cannot combine '${word}' with the type before it`;
}

function refuseUnsupported(parser: Parser): void {
  if (parser.version < 200) return;
  if (parser.at('pipe')) parser.fail('pipes are not supported: this compiler has no __opencl_c_pipes');
}

/** base = record | enum | 'typeof' '(' (type | expression) ')' | '__auto_type' | type-name */
function parseBase(parser: Parser): BaseType {
  const { text, location } = parser.token;
  if (text === 'struct' || text === 'union') return parser.nested(() => parseRecord(parser, text));
  if (text === 'enum') return parser.nested(() => parseEnum(parser));
  if (typeofWords.has(text)) {
    parser.next();
    parser.expect('(', `after '${text}'`);
    const operand = parseTypeOrExpression(parser);
    parser.expect(')');
    return { kind: 'typeof', location, operand };
  }
  if (parser.atAutoType) return { kind: 'auto', location: parser.next().location };
  if (!parser.atName()) parser.fail('expected a type');
  if (!parser.isTypeName(text)) {
    const keyword = parser.tags.get(text);
    if (keyword) parser.fail(`must use '${keyword}' tag to refer to type '${text}'`);
    const isDeclarator = ['(', '=', ';', ',', '['].includes(parser.peek().text);
    parser.fail(
      isDeclarator
        ? `type specifier missing before '${text}'`
        : `unknown type name '${text}'${parser.predeclared.explainUndeclared(text)}`,
    );
  }
  return { kind: 'named', location, name: parser.next().text };
}

function parseTag(parser: Parser, keyword: string): Token | null {
  if (parser.at('{') || (keyword === 'enum' && parser.at(':'))) return null;
  const tag = parser.expectName();
  parser.tags.set(tag.text, keyword);
  return tag;
}

/** record = ('struct' | 'union') attributes name? ('{' (field | assertion)* '}' attributes)? */
function parseRecord(parser: Parser, kind: 'struct' | 'union'): RecordSpecifier {
  const { location } = parser.next();
  const attributes = parseAttributes(parser);
  const tag = parseTag(parser, kind);
  if (!parser.at('{')) return { kind, location, tag, body: null, attributes };
  const opening = parser.next().location;
  const body: SharedItem[] = [];
  for (;;) {
    for (const pragma of parser.takePragmas()) body.push(pragma);
    if (parser.at('}') || parser.atEnd) break;
    if (parser.at('_Static_assert')) body.push(parseAssertion(parser));
    else if (!parser.accept(';')) body.push(parseField(parser));
  }
  parser.close('}', opening);
  return { kind, location, tag, body, attributes: attributes.concat(parseAttributes(parser)) };
}

/** field = specifiers (declarator (',' declarator)*)? ';' */
function parseField(parser: Parser): Declaration {
  const specifiers = parseSpecifiers(parser);
  const items: Declaration['items'][number][] = [];
  if (!parser.at(';')) {
    do {
      if (!parser.at(':')) items.push({ declarator: parseDeclarator(parser, 'named'), initialiser: null });
      if (parser.at(':')) parser.fail('bit-fields are not supported in OpenCL');
    } while (parser.accept(','));
  }
  if (!parser.at('}')) parser.expectSemicolon('at end of declaration list');
  return { kind: 'declaration', location: specifiers.location, specifiers, items };
}

/** enum = 'enum' attributes name? (':' specifiers)? ('{' (name ('=' conditional)? ','?)+ '}' attributes)? */
function parseEnum(parser: Parser): EnumSpecifier {
  const { location } = parser.next();
  const attributes = parseAttributes(parser);
  const tag = parseTag(parser, 'enum');
  // A colon may also end a choice of `_Generic`, but no type follows it there.
  const isFixed = parser.at(':') && (!tag || parser.startsType(parser.peek()));
  const fixedType = isFixed && parser.accept(':') ? parseSpecifiers(parser) : null;
  if (tag && !parser.at('{')) return { kind: 'enum', location, tag, fixedType, members: null, attributes };
  const opening = parser.expect('{').location;
  const members = [];
  do {
    const name = parser.expectName();
    parseAttributes(parser);
    members.push({ name, value: parser.accept('=') ? parseConditional(parser) : null });
    parser.declare(name.text, false);
  } while (parser.accept(',') && !parser.at('}'));
  parser.close('}', opening);
  return {
    kind: 'enum',
    location,
    tag,
    fixedType,
    members,
    attributes: attributes.concat(parseAttributes(parser)),
  };
}

/** attributes = ('__attribute__' '(' '(' attribute? (',' attribute?)* ')' ')' | '_Alignas' operands)* */
export function parseAttributes(parser: Parser): Attribute[] {
  const attributes: Attribute[] = [];
  for (;;) {
    if (parser.at('_Alignas')) {
      attributes.push({ ...parseAttribute(parser), name: 'aligned' });
      continue;
    }
    if (!attributeWords.has(parser.token.text)) return attributes;
    parser.next();
    parser.expect('(', "after 'attribute'");
    parser.expect('(', "after '('");
    do {
      if (parser.token.kind === 'identifier') attributes.push(parseAttribute(parser));
    } while (parser.accept(','));
    parser.expect(')');
    parser.expect(')');
  }
}

/** attribute = word ('(' (type | expression) (',' (type | expression))* ')')? */
function parseAttribute(parser: Parser): Attribute {
  const { text, location } = parser.next();
  const operands: (Expression | TypeName)[] = [];
  if (parser.accept('(')) {
    if (!parser.at(')')) {
      do operands.push(parseTypeOrExpression(parser));
      while (parser.accept(','));
    }
    parser.expect(')');
  }
  return { name: attributeName(text), location, operands };
}
