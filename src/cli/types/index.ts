/** `strictcl types`: a kernel file as a typed module for `strictcl/compute`. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { sourceFiles } from '../../backends/translating/source-file';
import { build, checkedSource } from '../../compiler';
import type { Files } from '../../compiler/files';
import type { CompileOptions } from '../../compiler/options';
import type { Target } from '../../compiler/target';
import { openSource, parseCompilerCommand, printLog } from '../compiler-input';
import { ExitStatus, UsageError } from '../exit-status';
import { targetNamed } from '../targets';
import { HEADER, moduleText } from './module';
import { selfContained } from './self-contained';
import { watch } from './watch';

export function types(words: string[]): ExitStatus {
  const { values, paths, options, flags } = parseCompilerCommand(words, {
    out: { type: 'string' },
    watch: { type: 'boolean' },
    check: { type: 'boolean' },
    for: { type: 'string' },
  });
  const { out } = values;
  if (paths.length > 1) throw new UsageError(`types takes one file, but is given ${paths.join(', ')}`);
  if (values.watch && values.check) throw new UsageError('--watch and --check exclude each other');
  if (out === undefined && (values.watch || values.check))
    throw new UsageError(`--${values.watch ? 'watch' : 'check'} needs --out, which names the module`);
  if (out !== undefined && !/(?<!\.d)\.[cm]?ts$/.test(out))
    throw new UsageError(`--out takes a .ts, .mts or .cts file, since the module holds code, not "${out}"`);
  const target = targetNamed(values.for ?? 'cpu');
  // Warnings differ between devices, so their policy is for this command alone.
  const carried = flags.filter((flag) => !/^-(W|w$)/.test(flag)).join(' ');

  function generate(files: Files): boolean {
    const text = moduleFor(paths[0]!, files, options, carried, target);
    if (text === null) return false;
    if (out === undefined) {
      process.stdout.write(text);
      return true;
    }
    const problem = store(out, text, values.check);
    if (problem) console.error(`${out}: error: ${problem}`);
    else if (values.watch) console.error(`${out} is up to date`);
    return !problem;
  }
  if (values.watch) watch(generate);
  return values.watch || generate(sourceFiles) ? ExitStatus.success : ExitStatus.failure;
}

/** Prints diagnostics, and gives null after errors. */
function moduleFor(
  path: string,
  files: Files,
  options: CompileOptions,
  flags: string,
  target: Target,
): string | null {
  const source = openSource(path, files);
  if (!source) return null;
  // The file is built as `check` builds it, so that messages have the paths of the command line.
  const built = build(source, options, target);
  printLog(built.log);
  if (!built.result) return null;

  const text = selfContained({ path, text: source.text, files }, options);
  if (text === null) return null;
  const { result, log } = checkedSource({ text }, { ...options, definitions: [], warnings: 'hide' }, target);
  printLog(log);
  return result && moduleText(text, flags, result);
}

/** Gives what went wrong, if anything did. A module that is up to date is not touched, so that no watcher wakes. */
function store(path: string, text: string, onlyCheck = false): string | null {
  try {
    // Git may have changed the line endings.
    const old = existsSync(path) ? readFileSync(path, 'utf8').replaceAll('\r\n', '\n') : '';
    if (old === text) return null;
    if (old.trim() !== '' && !old.includes(HEADER))
      return 'strictcl types did not write this file, so it is left alone; remove it or choose another name';
    if (onlyCheck) return `it is ${old ? 'out of date' : 'missing'}; run the same command without --check`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return null;
  } catch (error) {
    return (error as Error).message;
  }
}
