/**
 * Makes one text of a kernel file and its headers, without deciding any `#if`: the device that builds it does that.
 *
 * Leaves:  `#line` directives, so that messages name each file, relative to the kernel file's folder.
 *          An `#include` that cannot be followed becomes an `#error`, which harms only a build that reaches it.
 * Refuses: unbalanced conditionals, an unclosed comment, and a text past the preprocessor's limits.
 */
import { dirname, relative, sep } from 'node:path';
import type { Diagnostics } from '../../compiler/diagnostics';
import type { Files } from '../../compiler/files';
import { type FoundFile, IncludePath } from '../../compiler/front/preprocess/includes';
import { MAX_INCLUDE_DEPTH, MAX_SOURCE_SIZE } from '../../compiler/front/preprocess/limits';
import type { CompileOptions } from '../../compiler/options';
import { type Directive, readDirectives, type ScannedFile } from './directives';

const HAS_INCLUDE = /__has_include ?\( ?("[^"]*"|<[^>]*>|[^)]*) ?\)/g;
const COMPUTED = 'strictcl types cannot carry a file that a macro names; choose between names with #if';

export function inlineIncludes(
  main: { readonly path: string; readonly text: string; readonly files: Files },
  { definitions, includeFolders }: CompileOptions,
  diagnostics: Diagnostics,
): string {
  const includePath = new IncludePath(includeFolders, new Map(), main.files);
  const inliner = new Inliner(includePath, dirname(main.path), diagnostics);
  const file = inliner.scan({ name: main.path, text: main.text, embedded: false });
  for (const definition of new Map(definitions.map((line) => [macroOf(line), line])).values())
    inliner.define(definition);
  inliner.inline(file);
  return inliner.text;
}

const macroOf = (definition: string): string => definition.split(/[ (]/)[1]!;

class Inliner {
  text = '';
  private readonly byIdentity = new Map<string, ScannedFile>();
  private readonly included = new Map<Directive, ScannedFile>();
  /** How many `#define` and `#undef` lines name each macro. */
  private readonly changes = new Map<string, number>();
  private readonly open: ScannedFile[] = [];
  /** For each open branch, the guarded files that were inlined in it. Within it, another copy would be empty. */
  private readonly branches = [new Set<ScannedFile>()];
  private readonly onceMacros = new Map<ScannedFile, string>();

  constructor(
    private readonly includePath: IncludePath,
    private readonly folder: string,
    private readonly diagnostics: Diagnostics,
  ) {}

  /** Reads a file and all that any of its branches includes. */
  scan(found: FoundFile): ScannedFile {
    const identity = this.includePath.identityOf(found);
    if (this.byIdentity.has(identity)) return this.byIdentity.get(identity)!;
    const file = readDirectives(found, this.diagnostics);
    this.byIdentity.set(identity, file);
    for (const directive of file.directives) {
      const { name, operands } = directive;
      if (name === 'define' || name === 'undef') this.noteChange(macroOf(`# ${operands}`));
      if (name === 'once' && !this.onceMacros.has(file))
        this.onceMacros.set(file, `STRICTCL_ONCE_${this.onceMacros.size}`);
      const header = name === 'include' && this.find(operands, directive, file);
      if (header) this.included.set(directive, this.scan(header));
    }
    return file;
  }

  /** A `-D` is a default, which the `defines` of a build replace. */
  define(definition: string): void {
    const macro = macroOf(definition);
    this.noteChange(macro);
    this.text += definition.startsWith('#undef')
      ? `${definition}\n`
      : `#ifndef ${macro}\n${definition}\n#endif\n`;
  }

  inline(file: ScannedFile): void {
    const { text } = file.found;
    const once = this.onceMacros.get(file);
    // A guard counts only if no other line defines or undefines its macro.
    const guard = file.guard && this.changes.get(file.guard.macro) === 1 ? file.guard : null;
    const isReentered = this.open.includes(file);
    let name = JSON.stringify(relative(this.folder, file.found.name).replaceAll(sep, '/'));
    let [copied, lineShift, hasShifted] = [0, 0, false];
    this.open.push(file);
    if (once) this.text += `#ifndef ${once}\n`;
    this.text += `#line 1 ${name}\n`;
    if (isReentered) this.branches.push(new Set());
    if (guard) this.branches.at(-1)!.add(file);
    for (const directive of file.directives) {
      if (!guard?.ends.includes(directive)) this.follow(directive);
      if (directive.name === 'line') {
        const [, line, given = name] = /^(\d+) ?(".*")?/.exec(directive.operands) ?? [];
        if (line) [lineShift, name] = [Number(line) - directive.nextLine, given];
      }
      this.text += text.slice(copied, directive.start);
      copied = directive.end;
      const isRewritten = this.rewrite(directive, file);
      if (!isRewritten) this.text += text.slice(directive.start, directive.end);
      hasShifted ||= isRewritten;
      // A `#line` in a skipped branch has no effect, so each later branch needs its own.
      if (isRewritten || (hasShifted && /^(el|endif)/.test(directive.name)))
        this.text += `\n#line ${directive.nextLine + lineShift} ${name}`;
    }
    // The empty line ends a last line that has a backslash.
    this.text += `${text.slice(copied).trimEnd()}\n${text.trimEnd().endsWith('\\') ? '\n' : ''}`;
    if (once) this.text += '#endif\n';
    if (isReentered) this.branches.pop();
    this.open.pop();
  }

  private follow({ name }: Directive): void {
    if (/^(el|endif)/.test(name)) this.branches.pop();
    if (/^(if|el)/.test(name)) this.branches.push(new Set());
  }

  /** Appends what stands for a directive that concerns files. False for any other. */
  private rewrite(directive: Directive, file: ScannedFile): boolean {
    const { name, operands } = directive;
    if (name === 'include') this.include(directive);
    else if (name === 'once') {
      this.text += `#define ${this.onceMacros.get(file)}`;
      this.branches.at(-1)!.add(file);
    } else if (/^(if|elif|define)$/.test(name) && /__has_include ?\(/.test(operands)) {
      const answer = (test: string, header: string, at: number) => {
        if (name === 'define' && at === 0) return test;
        // No `#if` takes a string, so a build that reaches this one stops and shows it.
        if (!/^["<]/.test(header)) return JSON.stringify(COMPUTED);
        return this.find(header, directive, file) ? '1' : '0';
      };
      this.text += `#${name} ${operands.replace(HAS_INCLUDE, answer)}`;
    } else return false;
    return true;
  }

  private include(directive: Directive): void {
    const { operands, token } = directive;
    const file = this.included.get(directive);
    if (!file) {
      const reason = /^["<]/.test(operands) ? 'strictcl types did not find this file' : COMPUTED;
      this.text += `#error ${JSON.stringify(`#include ${operands}: ${reason}`)}`;
    } else if (this.branches.some((inlined) => inlined.has(file))) return;
    // A file with a guard of an unusual form may be entered again, but that copy's own includes are then skipped.
    else if (this.open.filter((other) => other === file).length > 1)
      this.text += '#error "strictcl types cannot carry a file that includes itself again and again"';
    else if (this.open.length > MAX_INCLUDE_DEPTH)
      this.diagnostics.fatal(token.location, `#include nests deeper than the limit of ${MAX_INCLUDE_DEPTH}`);
    else if (this.text.length > MAX_SOURCE_SIZE) {
      this.diagnostics.fatal(
        token.location,
        `the source, with what all its branches include, is over the limit of ${MAX_SOURCE_SIZE} characters`,
      );
    } else this.inline(file);
  }

  private find(operands: string, { token }: Directive, includer: ScannedFile): FoundFile | undefined {
    const [, quoted, bracketed] = /^(?:"([^"]+)"|<([^>]+)>)/.exec(operands) ?? [];
    const name = quoted ?? bracketed;
    return name ? this.includePath.find({ name, quoted: Boolean(quoted), token }, includer.found) : undefined;
  }

  private noteChange(macro: string): void {
    this.changes.set(macro, (this.changes.get(macro) ?? 0) + 1);
  }
}
