import type { Qualifier } from './syntax';

const wordsOf = (text: string): string[] => text.split(' ');
const spellings = (names: string, forms: (name: string) => string[]): [string, Qualifier][] =>
  wordsOf(names).flatMap((name) => forms(name).map((form): [string, Qualifier] => [form, name as Qualifier]));

export const qualifiers: ReadonlyMap<string, Qualifier> = new Map([
  ...spellings('const volatile restrict', (name) => [name, `__${name}`, `__${name}__`]),
  ...spellings('global local constant private read_only write_only read_write', (name) => [
    name,
    `__${name}`,
  ]),
  ['__generic', 'generic'],
]);

export const typeWords = new Set(
  wordsOf('void bool _Bool char short int long half float double signed __signed __signed__ unsigned'),
);
export const typeofWords = new Set(wordsOf('typeof __typeof __typeof__'));
export const alignofWords = new Set(wordsOf('_Alignof __alignof __alignof__'));
export const attributeWords = new Set(wordsOf('__attribute__ __attribute'));
export const inlineWords = new Set(wordsOf('inline __inline __inline__'));
/** They may stand among specifiers, and change nothing. */
export const ignoredWords = new Set(wordsOf('__extension__ _Noreturn'));
export const assemblyWords = new Set(wordsOf('asm __asm __asm__'));

/** Every keyword that can begin a declaration. */
export const specifierWords = new Set([
  ...qualifiers.keys(),
  ...typeWords,
  ...typeofWords,
  ...attributeWords,
  ...inlineWords,
  ...wordsOf('struct union enum typedef extern static auto register kernel __kernel _Alignas _Noreturn'),
]);

export const keywords = new Set([
  ...specifierWords,
  ...alignofWords,
  ...wordsOf('break case continue default do else for goto if return sizeof switch while'),
  ...wordsOf('true false vec_step _Static_assert'),
]);
