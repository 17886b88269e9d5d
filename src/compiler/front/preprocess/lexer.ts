/** Translation phases 1 to 3: trigraphs, line splices, comments and preprocessing tokens. */
import type { Diagnostics, Location, SourceFile } from '../../diagnostics';
import type { Token } from '../../token';
import { MAX_TOKENS } from './limits';

export interface PpToken {
  /** `other` is a stray character or an unclosed literal: an error only if it survives preprocessing. */
  readonly kind: Token['kind'] | 'other';
  readonly text: string;
  readonly location: Location;
  readonly spaceBefore: boolean;
  /** A macro's name met inside its own expansion, which never expands again. */
  readonly frozen: boolean;
}

/** Every token is made here, so that all have one shape. */
export function makeToken(
  kind: PpToken['kind'],
  text: string,
  location: Location,
  spaceBefore = false,
  frozen = false,
): PpToken {
  return { kind, text, location, spaceBefore, frozen };
}

export const isHash = ({ text }: PpToken): boolean => text === '#' || text === '%:';
export const isPaste = ({ text }: PpToken): boolean => text === '##' || text === '%:%:';

/** The tokens as they were written, with one space wherever there was any. */
export function spell(tokens: readonly PpToken[]): string {
  return tokens.map((token, at) => (at > 0 && token.spaceBefore ? ` ${token.text}` : token.text)).join('');
}

const TRIGRAPHS = new Map([...`=(/)'<!>-`].map((last, at) => [`??${last}`, '#[\\]^{|}~'[at]!]));
const SPLICE_OR_TRIGRAPH = /(?:\\|\?\?\/)[ \t]*(?:\r\n?|\n)|\?\?[=(/)'<!>-]/g;
const WHITE_SPACE = /[\s\0\u0085\u200b]/;
const END_OF_FILE_MARK = 0x1a;
const REST_OF_LINE = /[^\r\n]*/y;
const NUMBER = /\.?\d(?:[eEpP][+-]|[\w.])*/y;
const IDENTIFIER = /[A-Za-z_$][\w$]*(?![\w$\\\u0080-\uffff])/y;
const UNICODE_IDENTIFIER = /(?:[\p{XID_Continue}$]|\\u[\da-fA-F]{4}|\\U000[\da-fA-F]{5})+/uy;
const PUNCTUATOR =
  /\.\.\.|<<=?|>>=?|->|\+\+|--|&&|\|\||##|%:%:|<[:%]|[:%]>|%:|[-+*/%&|^<>=!]=?|[[\](){}.~?:;,#]/y;

const isLineEnd = (code: number): boolean => code === 10 || code === 13;

const decodeUniversalNames = (name: string): string =>
  name.replace(/\\u(.{4})|\\U(.{8})/g, (_, short?: string, long?: string) =>
    String.fromCodePoint(Number.parseInt(short ?? long!, 16)),
  );

export class Lexer {
  private readonly text: string;
  private at = 0;
  /** From index `from` of `text` on, the file's own offsets are `shift` greater. */
  private readonly shifts: { from: number; shift: number }[] = [{ from: 0, shift: 0 }];
  private shiftIndex = 0;

  /** @param file Replaced by `#line`, for the tokens that follow. */
  constructor(
    public file: SourceFile,
    private readonly diagnostics: Diagnostics,
  ) {
    let shift = 0;
    this.text = file.text.replace(SPLICE_OR_TRIGRAPH, (found: string, offset: number) => {
      const replacement = TRIGRAPHS.get(found) ?? '';
      shift += found.length - replacement.length;
      this.shifts.push({ from: offset + found.length - shift, shift });
      return replacement;
    });
  }

  /** After `nextLine`, the end of that line. */
  get location(): Location {
    while ((this.shifts[this.shiftIndex + 1]?.from ?? Number.POSITIVE_INFINITY) <= this.at) this.shiftIndex++;
    return { file: this.file, offset: this.at + this.shifts[this.shiftIndex]!.shift };
  }

  /** The next logical line that has tokens. Empty at the end of the file. */
  nextLine(): PpToken[] {
    const tokens: PpToken[] = [];
    let spaceBefore = true;
    while (this.at < this.text.length) {
      const code = this.text.charCodeAt(this.at);
      if (tokens.length > 0 && isLineEnd(code)) break;
      if (this.skipSpace(code)) {
        spaceBefore = true;
        continue;
      }
      tokens.push(this.token(spaceBefore));
      spaceBefore = false;
      if (tokens.length > MAX_TOKENS)
        this.diagnostics.fatal(
          tokens[0]!.location,
          `the line has more than the limit of ${MAX_TOKENS} tokens`,
        );
    }
    return tokens;
  }

  private skipSpace(code: number): boolean {
    if (code === 47) return this.skipComment();
    if (code > 32 && code < 127) return false;
    const isSpace = code === 32 || code === END_OF_FILE_MARK || WHITE_SPACE.test(this.text[this.at]!);
    if (isSpace) this.at++;
    return isSpace;
  }

  private skipComment(): boolean {
    const second = this.text[this.at + 1];
    if (second === '/') return this.take(REST_OF_LINE) !== null;
    if (second !== '*') return false;
    const end = this.text.indexOf('*/', this.at + 2);
    if (end < 0) this.diagnostics.fatal(this.location, 'unterminated /* comment');
    this.at = end + 2;
    return true;
  }

  private token(spaceBefore: boolean): PpToken {
    const { location } = this;
    const first = this.text[this.at]!;
    if (first === '"' || first === "'") {
      const start = this.at;
      const kind = this.skipLiteral(first);
      return makeToken(kind, this.text.slice(start, this.at), location, spaceBefore);
    }
    let text = this.take(IDENTIFIER);
    if (text) return makeToken('identifier', text, location, spaceBefore);
    text = this.take(NUMBER);
    if (text) return makeToken('number', text, location, spaceBefore);
    text = this.take(PUNCTUATOR);
    if (text) return makeToken('punctuator', text, location, spaceBefore);
    text = this.take(UNICODE_IDENTIFIER);
    if (text) return makeToken('identifier', decodeUniversalNames(text), location, spaceBefore);
    text = String.fromCodePoint(this.text.codePointAt(this.at)!);
    this.at += text.length;
    return makeToken('other', text, location, spaceBefore);
  }

  private skipLiteral(quote: string): PpToken['kind'] {
    const { text } = this;
    for (this.at++; this.at < text.length && !isLineEnd(text.charCodeAt(this.at)); this.at++) {
      if (text[this.at] === quote) {
        this.at++;
        return quote === '"' ? 'string' : 'character';
      }
      if (text[this.at] === '\\' && this.at + 1 < text.length && !isLineEnd(text.charCodeAt(this.at + 1)))
        this.at++;
    }
    return 'other';
  }

  private take(pattern: RegExp): string | null {
    const start = this.at;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return null;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }
}

/** Lexes text that the preprocessor made itself. All its tokens get one location. */
export function lexFragment(text: string, location: Location, diagnostics: Diagnostics): PpToken[] {
  const tokens = new Lexer({ name: '<scratch space>', text }, diagnostics).nextLine();
  return tokens.map((token) => makeToken(token.kind, token.text, location, token.spaceBefore));
}
