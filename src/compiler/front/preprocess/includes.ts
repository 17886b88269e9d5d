/** Finds the files that `#include` names. */

import type { SourceFile } from '../../diagnostics';
import type { Files } from '../../files';
import { expandAll, type PreprocessorState } from './expander';
import { type PpToken, spell } from './lexer';
import { DirectiveError } from './macro';

export interface HeaderName {
  readonly name: string;
  readonly quoted: boolean;
  readonly token: PpToken;
}

export interface FoundFile extends SourceFile {
  /** Whether it was given to `compileProgram`, and so is not on disk. */
  readonly embedded: boolean;
}

/** "name", <name>, or macros that give one of those */
export function readHeaderName(
  directive: PpToken,
  operands: readonly PpToken[],
  state: PreprocessorState,
): HeaderName {
  const tokens = operands[0]?.kind === 'identifier' ? expandAll(operands, state) : operands;
  const token = tokens[0] ?? directive;
  const end = tokens.findIndex(({ text }) => text === '>');
  const quoted = token.kind === 'string';
  if (!quoted && (token.text !== '<' || end < 0))
    throw new DirectiveError(token, 'expected "FILENAME" or <FILENAME>');
  const name = quoted ? token.text.slice(1, -1) : spell(tokens.slice(1, end));
  if (name === '') throw new DirectiveError(token, 'empty filename');
  return { name, quoted, token };
}

export class IncludePath {
  private readonly embedded = new Map<string, FoundFile>();
  private readonly onDisk = new Map<string, FoundFile | undefined>();
  readonly folders: readonly string[];

  constructor(
    folders: readonly string[],
    headers: ReadonlyMap<string, string>,
    private readonly files: Files,
  ) {
    this.folders = [...folders, '.'];
    for (const [given, text] of headers) {
      const name = this.portable(given);
      if (!this.embedded.has(name)) this.embedded.set(name, { name, text, embedded: true });
    }
  }

  /** @param includer Null for a source that came from no file. */
  find(header: HeaderName, includer: FoundFile | null): FoundFile | undefined {
    const name = this.portable(header.name);
    const { isAbsolute, join, dirname } = this.files.paths;
    if (isAbsolute(name)) return this.embedded.get(name) ?? this.read(name, header);
    let found: FoundFile | undefined;
    if (header.quoted && includer) {
      const beside = join(dirname(includer.name), name);
      found = includer.embedded ? this.embedded.get(beside) : this.read(beside, header);
    }
    found ??= this.embedded.get(name);
    for (const folder of this.folders) found ??= this.read(join(folder, name), header);
    return found;
  }

  /** The same for all the paths that lead to one file. */
  identityOf({ name, embedded }: FoundFile): string {
    return embedded ? name : this.files.identify(name);
  }

  /** Sources written on Windows separate folders with backslashes. */
  private portable(name: string): string {
    return this.files.paths.normalize(name.replaceAll('\\', '/'));
  }

  private read(path: string, header: HeaderName): FoundFile | undefined {
    if (!this.onDisk.has(path)) {
      try {
        const text = this.files.read(path);
        this.onDisk.set(path, text === undefined ? undefined : { name: path, text, embedded: false });
      } catch (error) {
        throw new DirectiveError(header.token, `cannot read '${path}': ${(error as Error).message}`);
      }
    }
    return this.onDisk.get(path);
  }
}
