import type { Diagnostics, Location } from '../../diagnostics';
import type { Token } from '../../token';
import { keywords, specifierWords } from './keywords';
import { MAX_NESTING } from './limits';
import type { Pragma, SharedItem } from './syntax';

/** Unwinds to the enclosing statement once a syntax error has been reported. */
class Unparsable extends Error {}

export const NO_BLOCKS = 'blocks are not supported: this compiler has no __opencl_c_device_enqueue';

const openers: Readonly<Record<string, string>> = { ')': '(', ']': '[', '}': '{' };

/** The names that the target and the language version bring. */
export interface Predeclared {
  isType(name: string): boolean;
  /** The end of the error for a name that is not among them. */
  explainUndeclared(name: string): string;
}

/** The position among the tokens, and the one thing that C's grammar needs of scopes: which names are types. */
export class Parser {
  private readonly tokens: Token[] = [];
  /** Those not yet taken, last first, with the position of the token after each. A pragma may stand anywhere. */
  private readonly pragmas: { pragma: Pragma; position: number }[] = [];
  private readonly scopes = [new Map<string, boolean>()];
  /** The keyword of each tag seen so far, to say when one is missing. */
  readonly tags = new Map<string, string>();
  private position = 0;
  private depth = 0;

  constructor(
    tokens: readonly Token[],
    readonly version: number,
    readonly predeclared: Predeclared,
    readonly diagnostics: Diagnostics,
  ) {
    for (const token of tokens) {
      const { kind, text, location } = token;
      if (kind === 'pragma')
        this.pragmas.push({ pragma: { kind, text, location }, position: this.tokens.length });
      else this.tokens.push(token);
    }
    this.pragmas.reverse();
  }

  get token(): Token {
    return this.tokens[this.position]!;
  }

  get atEnd(): boolean {
    return this.token.kind === 'end';
  }

  peek(ahead = 1): Token {
    return this.tokens[Math.min(this.position + ahead, this.tokens.length - 1)]!;
  }

  next(): Token {
    const { token } = this;
    if (token.kind !== 'end') this.position++;
    return token;
  }

  at(text: string): boolean {
    return this.token.text === text;
  }

  accept(text: string): boolean {
    if (!this.at(text)) return false;
    this.position++;
    return true;
  }

  expect(text: string, where = ''): Token {
    return this.at(text) ? this.next() : this.fail(`expected '${text}'${where && ` ${where}`}`);
  }

  close(text: string, opening: Location): void {
    if (this.accept(text)) return;
    this.diagnostics.error(this.token.location, `expected '${text}'`);
    this.diagnostics.note(opening, `to match this '${openers[text]}'`);
    throw new Unparsable();
  }

  /** A semicolon that is missing at the end of a line or block is taken as read. */
  expectSemicolon(where: string): void {
    if (this.accept(';')) return;
    const { location, text } = this.tokens[this.position - 1]!;
    const { file, offset } = location;
    const end = file.text.startsWith(text, offset) ? offset + text.length : offset;
    this.diagnostics.error({ file, offset: end }, `expected ';' ${where}`);
    const endsLine = file.text.slice(end, this.token.location.offset).includes('\n');
    if (!endsLine && !this.at('}')) throw new Unparsable();
  }

  atName(): boolean {
    return this.token.kind === 'identifier' && !keywords.has(this.token.text);
  }

  /** `__auto_type` is no keyword, so that a program may have a name of its own that is spelled so. */
  get atAutoType(): boolean {
    return this.at('__auto_type') && !this.isDeclared('__auto_type');
  }

  expectName(): Token {
    return this.atName() ? this.next() : this.fail('expected identifier');
  }

  fail(message: string, location = this.token.location): never {
    this.diagnostics.error(location, message);
    throw new Unparsable();
  }

  /** The pragmas before the current token. One inside a declarator or an expression applies after it. */
  takePragmas(): Pragma[] {
    const taken: Pragma[] = [];
    while ((this.pragmas.at(-1)?.position ?? Infinity) <= this.position)
      taken.push(this.pragmas.pop()!.pragma);
    return taken;
  }

  declare(name: string, isType: boolean): void {
    this.scopes.at(-1)!.set(name, isType);
  }

  isDeclared(name: string): boolean {
    return this.scopes.some((scope) => scope.has(name));
  }

  isTypeName(name: string): boolean {
    return this.scopes.findLast((scope) => scope.has(name))?.get(name) ?? this.predeclared.isType(name);
  }

  startsType({ kind, text }: Token): boolean {
    return kind === 'identifier' && (specifierWords.has(text) || this.isTypeName(text));
  }

  scoped<Result>(parse: () => Result): Result {
    this.scopes.push(new Map());
    const result = parse();
    this.scopes.pop();
    return result;
  }

  /** Counts `levels` of nesting while `parse` runs. */
  nested<Result>(parse: () => Result, levels = 1): Result {
    this.depth += levels;
    if (this.depth > MAX_NESTING) {
      this.diagnostics.fatal(this.token.location, `nesting level exceeds the limit of ${MAX_NESTING}`);
    }
    const result = parse();
    this.depth -= levels;
    return result;
  }

  /** After a syntax error in `parse`, skips the statement or declaration that it began. */
  recovering<Item>(parse: () => Item): Item | SharedItem {
    const { position: start, depth } = this;
    const scopeCount = this.scopes.length;
    try {
      return parse();
    } catch (error) {
      if (!(error instanceof Unparsable)) throw error;
      this.depth = depth;
      this.scopes.length = scopeCount;
      this.skipStatement(start);
      const skipped = this.tokens.slice(start, this.position);
      const names = skipped.filter((token) => token.kind === 'identifier').map((token) => token.text);
      if (names[0] === 'typedef') this.declare(names.at(-1)!, true);
      return { kind: 'invalid', location: this.tokens[start]!.location, names };
    }
  }

  private skipStatement(start: number): void {
    const failure = this.position;
    let braces = 0;
    let inLoopHeader = this.tokens[start]!.text === 'for';
    let parentheses = 0;
    for (this.position = start; !this.atEnd; ) {
      if (this.at('}') && braces === 0 && this.position > start) return;
      const { text } = this.next();
      if (text === '(') parentheses++;
      else if (text === '{') braces++;
      else if (text === '}') braces--;
      if (text === '{' || (text === ')' && --parentheses === 0)) inLoopHeader = false;
      if (this.position <= failure || braces > 0 || this.at('else')) continue;
      if (text === ';' && !inLoopHeader) return;
      const declaratorFollows = this.atName() && this.peek().text === ';';
      if (text === '}' && !this.at(';') && !this.at(')') && !declaratorFollows) return;
    }
  }
}
