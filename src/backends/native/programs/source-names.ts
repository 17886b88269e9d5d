/** PoCL renames its built-in functions with macros, which also catch a kernel, parameter or type of the same name. */
import type { NativeProgram } from './program';

const PROBE = 'strictcl_name_probe_';

/** Gives a parameter's or type's name as the source spells it. */
export function unprefixed(program: NativeProgram, text: string): string {
  const prefix = program.context.quirks.builtInPrefix;
  if (!prefix || !text.includes(prefix)) return text;
  return text.replace(/\w+/g, (name) => (mayBeRenamed(program, name) ? name.slice(prefix.length) : name));
}

/** The driver's name for each kernel, by its name in the source. */
export function kernelNames(program: NativeProgram, driverNames: readonly string[]): Map<string, string> {
  const suspects = driverNames.filter((name) => mayBeRenamed(program, name));
  const renamed = suspects.length > 0 ? confirmed(program, suspects) : [];
  return new Map(
    driverNames.map((name) => [renamed.includes(name) ? unprefixed(program, name) : name, name]),
  );
}

function mayBeRenamed({ context, units }: NativeProgram, name: string): boolean {
  const prefix = context.quirks.builtInPrefix;
  if (!prefix || !name.startsWith(prefix) || !/^[a-z]\w*$/.test(name.slice(prefix.length))) return false;
  const spelled = new RegExp(`\\b${name}\\b`);
  return !units.some(({ text }) => spelled.test(text));
}

/** A binary or a header may hold a kernel that really has such a name, so one more build asks which are macros. */
function confirmed(program: NativeProgram, names: readonly string[]): string[] {
  const text = names
    .map((name, at) => `#ifdef ${unprefixed(program, name)}\n__kernel void ${PROBE}${at}(void) {}\n#endif\n`)
    .join('');
  const input = { kind: 'source', text } as const;
  const { program: probe } = program.context.build(program.device, { step: 'build', options: '', input });
  probe?.release();
  const found = new Set(probe?.kernels.map(({ name }) => name));
  return names.filter((_, at) => found.has(PROBE + at));
}
