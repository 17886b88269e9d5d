/** The macros that exist before the first line of a source. */

import { Diagnostics, type Location } from '../../diagnostics';
import { NO_FILES } from '../../files';
import { builtinMacros } from '../../library/macros';
import { positionOf } from '../../position';
import { featuresOf, type Target } from '../../target';
import type { LanguageOptions } from '../../token';
import { IncludePath } from './includes';
import { makeToken, type PpToken } from './lexer';
import type { MacroTable } from './macro';
import { Reader } from './reader';
import { quote } from './substitute';
import { targetMacros } from './target-macros';

const KERNEL_EXEC =
  '__kernel __attribute__((work_group_size_hint(X, 1, 1))) __attribute__((vec_type_hint(typen)))';

function languageMacros(target: Target, options: LanguageOptions): string {
  const flags = [
    '__STDC__',
    '__STRICTCL__',
    '__ENDIAN_LITTLE__',
    ...target.extensions,
    ...featuresOf(target, options),
    ...(target.imageSupport ? ['__IMAGE_SUPPORT__'] : []),
    ...(target.embeddedProfile ? ['__EMBEDDED_PROFILE__'] : []),
  ];
  const definitions = [
    ...flags.map((name) => `${name} 1`),
    ...['1_0', '1_1', '1_2', '2_0', '3_0'].map(
      (version) => `CL_VERSION_${version} ${version.replace('_', '')}0`,
    ),
    '__STDC_HOSTED__ 0',
    '__STDC_VERSION__ 199901L',
    // The specification adds it in 2.0, but drivers have it in every version, and kernels rely on that.
    'NULL ((void*)0)',
    `__OPENCL_VERSION__ ${target.deviceVersion}`,
    `__OPENCL_C_VERSION__ ${options.version}`,
    ...targetMacros(target, options),
    `__kernel_exec(X, typen) ${KERNEL_EXEC}`,
    `kernel_exec(X, typen) ${KERNEL_EXEC}`,
  ];
  return definitions.map((definition) => `#define ${definition}\n`).join('');
}

function parseDefinitions(text: string): MacroTable {
  const state = { macros: new Map(), diagnostics: new Diagnostics(), expansionCost: 0 };
  const reader = new Reader(state, new IncludePath([], new Map(), NO_FILES), []);
  reader.open({ name: '<built-in>', text }, null);
  reader.next();
  return state.macros;
}

const tablesByTarget = new WeakMap<Target, Map<string, MacroTable>>();

function fixedMacros(target: Target, options: LanguageOptions): MacroTable {
  const tables = tablesByTarget.get(target) ?? new Map<string, MacroTable>();
  const key = JSON.stringify(options);
  const table =
    tables.get(key) ?? parseDefinitions(languageMacros(target, options) + builtinMacros(target, options));
  tablesByTarget.set(target, tables.set(key, table));
  return table;
}

const includeLevelOf = ({ file }: Location): number =>
  file.includedAt ? 1 + includeLevelOf(file.includedAt) : 0;

/** A table of the caller's own, to change freely. */
export function predefinedMacros(target: Target, options: LanguageOptions): MacroTable {
  const macros = new Map(fixedMacros(target, options));
  function computed(name: string, kind: 'number' | 'string', value: (use: PpToken) => string): void {
    const compute = (use: PpToken) =>
      makeToken(kind, kind === 'string' ? quote(value(use)) : value(use), use.location);
    macros.set(name, { parameters: null, variadic: false, body: [], definedAt: null, compute });
  }
  const now = new Date();
  let counter = 0;
  computed('__FILE__', 'string', (use) => use.location.file.name);
  computed('__FILE_NAME__', 'string', (use) => use.location.file.name.split(/[/\\]/).at(-1)!);
  computed('__INCLUDE_LEVEL__', 'number', (use) => String(includeLevelOf(use.location)));
  computed('__LINE__', 'number', (use) => String(positionOf(use.location).line));
  computed('__COUNTER__', 'number', () => String(counter++));
  computed('__DATE__', 'string', () =>
    now
      .toDateString()
      .slice(4)
      .replace(/ 0(\d) /, '  $1 '),
  );
  computed('__TIME__', 'string', () => now.toTimeString().slice(0, 8));
  return macros;
}
