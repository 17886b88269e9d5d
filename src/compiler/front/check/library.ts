/** The built-in library as the checker sees it. Each part is read when first used, and kept for later builds. */
import { CompilationStopped, Diagnostics, type SourceFile } from '../../diagnostics';
import { openLibrary } from '../../library';
import type { BuiltinOverload, Library } from '../../library/builtin';
import type { Target } from '../../target';
import type { LanguageOptions, Token } from '../../token';
import { Lexer } from '../preprocess/lexer';
import { Checker } from './checker';
import { Dialect } from './dialect';
import { checkProgram } from './program';
import type { FunctionBody, LibraryFunction, Variable } from './tree';
import { type Access, qualify, type Space, sameType, sameTypes, type Type, voidType } from './types';

const opened = new Map<string, LinkedLibrary>();

export function libraryFor(target: Target, options: LanguageOptions): LinkedLibrary {
  const key = JSON.stringify([target, options]);
  if (!opened.has(key))
    opened.set(key, new LinkedLibrary(new Dialect(target, options), openLibrary(target, options)));
  return opened.get(key)!;
}

export class LinkedLibrary {
  private readonly functions = new Map<string, readonly LibraryFunction[]>();
  private readonly tables = new Map<string, Variable>();
  private readonly types = new Map<string, Type>();

  constructor(
    readonly dialect: Dialect,
    private readonly source: Library,
  ) {}

  overloads(name: string): readonly LibraryFunction[] {
    const known = this.functions.get(name);
    if (known) return known;
    const found = this.source.overloads(name).map((overload) => this.describe(name, overload));
    if (found.length > 0) this.functions.set(name, found);
    return found;
  }

  table(name: string): Variable | undefined {
    const text = this.tables.has(name) ? undefined : this.source.table(name);
    if (text) this.tables.set(name, this.check(name, text).lookUp(name) as Variable);
    return this.tables.get(name);
  }

  private describe(name: string, overload: BuiltinOverload): LibraryFunction {
    const result = this.typeNamed(overload.result);
    const parameterTypes = overload.parameters.map((parameter) => this.typeNamed(parameter));
    const load = (): FunctionBody => {
      const [defined] = this.check(name, overload.definition()).definitions;
      if (defined && sameType(defined.result, result) && sameTypes(defined.parameterTypes, parameterTypes)) {
        return defined.body!;
      }
      throw new Error(`The built-in ${name}(${overload.parameters.join(', ')}) is defined with other types.`);
    };
    return { kind: 'library', name, result, parameterTypes, load };
  }

  private typeNamed(spelling: string): Type {
    if (!this.types.has(spelling)) this.types.set(spelling, this.readType(spelling));
    return this.types.get(spelling)!;
  }

  private readType(spelling: string): Type {
    const words: string[] = spelling.match(/[a-z]\w*/g) ?? [];
    const base = words
      .map((word) => (word === 'void' ? voidType : this.dialect.types.get(word)))
      .find(Boolean);
    if (!base) throw new Error(`The library names an unknown type: ${spelling}.`);
    if (base.kind === 'image') {
      return { ...base, access: words.find((word) => /^(read|write)_/.test(word)) as Access | undefined };
    }
    if (!spelling.includes('*')) return base;
    const space = words.find((word) => /^(global|local|constant|private)$/.test(word)) as Space | undefined;
    const target = qualify(base, {
      space,
      isConst: words.includes('const'),
      isVolatile: words.includes('volatile'),
    });
    return { ...this.dialect.pointerTo(target, 'generic'), takesConstant: target.isConst };
  }

  /** An error here is ours, not the user's, so it is thrown and not reported. */
  private check(name: string, text: string): Checker {
    const diagnostics = new Diagnostics();
    const checker = new Checker(this.dialect, this, diagnostics, true);
    try {
      checkProgram(checker, tokenise({ name, text }, diagnostics));
    } catch (error) {
      if (!(error instanceof CompilationStopped)) throw error;
    }
    const fault = diagnostics.list.find(({ severity }) => severity === 'error');
    if (!fault) return checker;
    const offset = fault.location?.offset ?? 0;
    const excerpt = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1)[0]!;
    throw new Error(`The built-in ${name} does not compile: ${fault.message}, in: ${excerpt.trim()}`);
  }
}

/** The library has no directives or macros, so it needs no preprocessor. */
function tokenise(file: SourceFile, diagnostics: Diagnostics): Token[] {
  const lexer = new Lexer(file, diagnostics);
  const tokens: Token[] = [];
  for (let line = lexer.nextLine(); line.length > 0; line = lexer.nextLine())
    tokens.push(...(line as Token[]));
  return [...tokens, { kind: 'end', text: '', location: lexer.location }];
}
