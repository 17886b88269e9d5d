/** Says why a name or an overload is missing, by asking what a device with every option would have. */
import { builtinMacros } from '../../library/macros';
import type { Target } from '../../target';
import { GENERIC_POINTERS } from './address-spaces';
import type { Dialect } from './dialect';
import { type LinkedLibrary, libraryFor } from './library';

/** Where either of two would serve, the later one is named. */
const OPTIONS = [
  'cl_khr_fp16',
  'cl_khr_fp64',
  'cl_khr_int64_base_atomics',
  'cl_khr_integer_dot_product',
  ...'extended_types non_uniform_vote ballot non_uniform_arithmetic shuffle shuffle_relative clustered_reduce rotate'
    .split(' ')
    .map((name) => `cl_khr_subgroup_${name}`),
  '__opencl_c_subgroups',
  '__opencl_c_atomic_order_seq_cst',
  '__opencl_c_atomic_scope_device',
  '__opencl_c_work_group_collective_functions',
];
const DOT_PRODUCT_FEATURES = ['', '_packed'].map(
  (end) => `__opencl_c_integer_dot_product_input_4x8bit${end}`,
);
const NEEDS_VERSION_2 = 'needs -cl-std=CL2.0 or CL3.0';

const lacks = ({ extensions, features }: Target, option: string): boolean =>
  !extensions.includes(option) && !features.includes(option);

function libraryWith({ target, options }: Dialect, added: readonly string[]): LinkedLibrary {
  const extensions = [...target.extensions, ...added.filter((name) => name.startsWith('cl_'))];
  const features = [
    ...target.features,
    ...added.filter((name) => name.startsWith('__')),
    ...(added.includes('cl_khr_integer_dot_product') ? DOT_PRODUCT_FEATURES : []),
  ];
  return libraryFor({ ...target, extensions, features }, { ...options, version: 300 });
}

/** What the dialect needs for `isThere` to hold, as words that follow "it". Null if nothing would help. */
export function needOf(dialect: Dialect, isThere: (library: LinkedLibrary) => boolean): string | null {
  if (isThere(libraryFor(dialect.target, dialect.options))) return null;
  let needed = OPTIONS.filter((option) => lacks(dialect.target, option));
  if (!isThere(libraryWith(dialect, needed))) return null;
  for (const option of needed) {
    const others = needed.filter((other) => other !== option);
    if (isThere(libraryWith(dialect, others))) needed = others;
  }
  if (needed.length > 0) return `needs ${needed.join(' and ')}, which the device lacks`;
  return dialect.options.version < 200 ? NEEDS_VERSION_2 : null;
}

/** The same for a feature of OpenCL C 3.0 that is off. */
export const needOfFeature = ({ target }: Dialect, feature: string): string =>
  lacks(target, feature) ? `needs ${feature}, which the device lacks` : NEEDS_VERSION_2;

/** The library does not list these. */
const GENERIC_WORDS = /^(generic|to_(global|local|private)|get_fence)$/;

/** The built-ins that we have no code for, by what they belong to. */
const unimplemented: readonly (readonly [RegExp, string])[] = [
  [/^(read|write)_pipe$|^get_pipe_|(reserve|commit)_(read|write)_pipe$/, '__opencl_c_pipes'],
  [/^(enqueue_(kernel|marker)|get_default_queue|ndrange_[123]D)$/, '__opencl_c_device_enqueue'],
  [/^intel_sub_group_/, 'cl_intel_subgroups'],
];

function declares(library: LinkedLibrary, name: string): boolean {
  const { types, enumerators, target, options } = library.dialect;
  return (
    types.has(name) ||
    enumerators.has(name) ||
    library.overloads(name).length > 0 ||
    builtinMacros(target, options)
      .match(/(?<=^#define )\w+/gm)!
      .includes(name)
  );
}

const integerOfBits: Readonly<Record<string, string>> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' };

/** OpenCL's names for what C, CUDA and GLSL call `name`, if it has them. */
const respellings = (name: string): string[] => [
  name.replace(/(sub|work)group/, '$1_group'),
  name.replace(/f$/, ''),
  name.replace(/^(u?)int(8|16|32|64)_t$/, (_, sign: string, bits: string) => sign + integerOfBits[bits]),
  name.replace(/^cl_/, ''),
  name.replace(/^(_Float16|float16_t)$/, 'half'),
];

/** The end of the error for an undeclared function, variable or type. It may be empty. */
export function explainUndeclared(dialect: Dialect, name: string): string {
  // The library's own names start so, and are no program's to call.
  if (name.startsWith('__')) return '';
  const owner = unimplemented.find(([names]) => names.test(name))?.[1];
  if (owner) return `: it belongs to ${owner}, which this compiler lacks`;
  if (GENERIC_WORDS.test(name) && !dialect.has(GENERIC_POINTERS))
    return `: it ${needOfFeature(dialect, GENERIC_POINTERS)}`;

  const own = libraryFor(dialect.target, dialect.options);
  const need = needOf(dialect, (library) => declares(library, name));
  if (need) {
    const hasExplicit = declares(own, `${name}_explicit`);
    return `: it ${need}${hasExplicit ? `; call ${name}_explicit, which takes an order` : ''}`;
  }
  const meant = respellings(name).find((other) => other !== name && declares(own, other));
  return meant ? `; did you mean '${meant}'?` : '';
}
