/** What tokens mean, where `#if` and the language itself must agree. */
import type { Refuse } from './diagnostics';

const BINARY_OPERATORS = ['||', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'];

/** From 1, for the operator that binds least. */
export const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  BINARY_OPERATORS.flatMap((operators, at) => operators.split(' ').map((text) => [text, at + 1] as const)),
);

export interface IntegerLiteral {
  /** Below 2^64. */
  readonly value: bigint;
  readonly isDecimal: boolean;
  /** In lower case. */
  readonly suffix: string;
}

const INTEGER = /^(0x[\da-f]+|0b[01]+|\d+)(u?(?:ll?)?|ll?u)$/;

/** Null if the number is of another kind. */
export function readInteger(text: string, refuse: Refuse): IntegerLiteral | null {
  const [, digits, suffix = ''] = INTEGER.exec(text.toLowerCase()) ?? [];
  if (!digits) return null;
  const isOctal = /^0\d/.test(digits);
  if (isOctal && /[89]/.test(digits)) refuse(`invalid digit in octal constant '${digits}'`);
  const value = BigInt(isOctal ? `0o${digits}` : digits);
  if (value >> 64n) refuse('integer literal is too large to be represented in any integer type');
  return { value, isDecimal: digits[0] !== '0', suffix };
}

const ESCAPES: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };
const QUOTED_PART = /\\([0-7]{1,3})|\\x([\da-fA-F]+)|\\(?:u([\da-fA-F]{4})|U([\da-fA-F]{8}))|\\(.)|[^\\]+/gsu;

const utf8 = (text: string): number[] => [...new TextEncoder().encode(text)];
const codePoints = (text: string): number[] => Array.from(text, (character) => character.codePointAt(0)!);
const isUnicodeScalar = (code: number): boolean => code < 0xd800 || (code > 0xdfff && code <= 0x10_ffff);

/** The bytes between the quotes of a string or a character constant, in UTF-8; of a wide one, the code points. */
export function readQuoted(text: string, refuse: Refuse, isWide = false): number[] {
  const encode = isWide ? codePoints : utf8;
  const parts = [...text.slice(1, -1).matchAll(QUOTED_PART)];
  return parts.flatMap(([part, octal, hex, shortCode, longCode, letter]) => {
    if (letter && 'xuU'.includes(letter)) refuse(`escape sequence ${part} lacks its hexadecimal digits`);
    if (letter) return ESCAPES[letter] ?? encode(letter);
    const digits = octal ?? hex ?? shortCode ?? longCode;
    if (!digits) return encode(part);
    const value = Number.parseInt(digits, octal ? 8 : 16);
    const isByte = Boolean(octal ?? hex);
    if (isByte ? value > (isWide ? 0xffff_ffff : 0xff) : !isUnicodeScalar(value))
      refuse(`escape sequence ${part} out of range`);
    return isByte ? value : encode(String.fromCodePoint(value));
  });
}

/** The `int` that a character constant with these bytes stands for. */
export function characterValue(bytes: readonly number[], refuse: Refuse): number {
  if (bytes.length === 0) refuse('empty character constant');
  return bytes.length === 1 ? (bytes[0]! << 24) >> 24 : bytes.reduce((value, byte) => (value << 8) | byte, 0);
}

/** `wchar_t` is `int`. */
export function wideCharacterValue(text: string, refuse: Refuse): number {
  const codes = readQuoted(text, refuse, true);
  return codes.length === 1 ? codes[0]! | 0 : refuse('a wide character constant must hold one character');
}

/** The attributes that are obeyed, or are only hints. */
export const ATTRIBUTES: ReadonlySet<string> = new Set(
  `aligned packed overloadable ext_vector_type reqd_work_group_size work_group_size_hint vec_type_hint
  opencl_unroll_hint endian nosvm always_inline noinline flatten const pure convergent noduplicate nothrow noreturn
  unused used deprecated fallthrough may_alias nonnull warn_unused_result visibility hot cold
  alloc_align alloc_size annotate artificial assume_aligned align_value disable_tail_calls gnu_inline leaf
  malloc maybe_undef min_vector_width minsize no_builtin no_instrument_function no_sanitize
  no_stack_protector nodebug noescape nomerge not_tail_called optnone retain returns_nonnull uninitialized
  loader_uninitialized enum_extensibility flag_enum format format_arg
  intel_reqd_sub_group_size amdgpu_flat_work_group_size amdgpu_waves_per_eu amdgpu_num_sgpr amdgpu_num_vgpr`.split(
    /\s+/,
  ),
);

/** `__packed__` is `packed`. */
export const attributeName = (word: string): string => word.replace(/^__(.+)__$/, '$1');
