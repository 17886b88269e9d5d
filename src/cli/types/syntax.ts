/** Spells users' names and text in TypeScript, so that none of it becomes code. */

/** Words that cannot name both a type and a constant in a module. */
export const RESERVED_WORDS: readonly string[] =
  `any arguments as asserts await bigint boolean break case catch class const continue debugger declare default delete do
  else enum eval export extends false finally for function globalThis if implements import in infer instanceof interface
  intrinsic is keyof let never new null number object out package private protected public readonly return static string super
  switch symbol this throw true try type typeof undefined unique unknown var void while with yield __esModule __proto__`.split(
    /\s+/,
  );

/** Stays within ASCII, since each release of TypeScript and Node knows other letters. */
export const identifierOf = (name: string): string => name.replace(/^(?=\d|$)|[^\w$]/gu, '_');

/** For a name of C, which holds no quote or backslash. */
export const quoted = (name: string): string => `'${name}'`;

export const propertyOf = (name: string): string => (identifierOf(name) === name ? name : quoted(name));

export function templateLiteral(text: string): string {
  const escaped = text
    .replace(/[\\`]|\$(?=\{)/g, '\\$&')
    .replace(/[^\P{Cc}\t\n]/gu, (control) => `\\u{${control.codePointAt(0)!.toString(16)}}`);
  return `\`${escaped}\``;
}

/** A tag such as `@internal` or `@jsx` would instruct a compiler, so only those that describe stay tags. */
export function docComment(lines: readonly string[], indent: string): string {
  const escaped = lines.map((line) =>
    line
      .replaceAll('*/', '*\\/')
      .replace(/@(?!(param|brief|note|see|deprecated)\b)/g, '&#64;')
      .replace(/[^\P{Cc}\t]/gu, ' '),
  );
  return ['/**', ...escaped.map((line) => ` * ${line}`.trimEnd()), ' */']
    .map((line) => indent + line)
    .join('\n');
}
