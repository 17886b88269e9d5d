/** Finds the templates that may define a name. Files are read once, and only when a name could be in them. */
import { embedded } from '../embedded';
import { readTemplates, type Template } from './template';

/** Each group of files, after the names that it holds. A name belongs to the first group that matches. */
const groups: readonly (readonly [RegExp, readonly string[]])[] = [
  [/image|pixel/, ['image-access', 'image-sampling', 'pixel']],
  [/sub_group/, ['sub-group', 'sub-group-arithmetic']],
  [/^get_|barrier|fence|async|^wait_group|^prefetch/, ['work-group']],
  [/^_*work_group_/, ['work-group-functions']],
  [/^_*atom/, ['atomic']],
  [/^_*(convert|shuffle)|^(vloada?|vstorea?|__from|__to)_half/, ['convert', 'half', 'shuffle']],
  [/^__soft_/, ['soft-double']],
  [/^__(wide_|u?long_(divide|to_float)|float_to_u?long)/, ['long']],
  [/^__(mem(cpy|move|set|cmp)|str(cmp|len)|isinf_sign|fpclassify|reduce_f(min|max))$/, ['clang']],
  [/^dot(_|$)/, ['geometric', 'half-math', 'dot-product']],
  [/_series$/, ['series']],
  // Of two definitions with one signature the first wins, so those for some devices and options lead.
  [/./, ['soft-math', 'relaxed', 'integer', 'common', 'relational', 'geometric', ...mathFiles()]],
];

function mathFiles(): string[] {
  const names = ['representation', 'rounding', 'exact', 'native', 'exponential', 'logarithm', 'power'];
  return [...names, 'trigonometric', 'inverse-trigonometric', 'hyperbolic', 'special', 'half-math'];
}

interface Index {
  readonly byName: Map<string, Template[]>;
  /** Those with a variable in the name. */
  readonly patterns: { readonly prefix: string; readonly template: Template }[];
}

const indexes = new Map<readonly string[], Index>();

function readIndex(files: readonly string[]): Index {
  const index: Index = { byName: new Map(), patterns: [] };
  for (const file of files) {
    for (const template of readTemplates(embedded[`library/cl/${file}.cl`]!)) {
      const { name } = template;
      if (name.includes('$')) index.patterns.push({ prefix: name.slice(0, name.indexOf('$')), template });
      else index.byName.set(name, [...(index.byName.get(name) ?? []), template]);
    }
  }
  return index;
}

/** Templates that spell the name out come before those that might match it. */
export function templatesFor(name: string): Template[] {
  const files = groups.find(([names]) => names.test(name))?.[1] ?? [];
  if (!indexes.has(files)) indexes.set(files, readIndex(files));
  const { byName, patterns } = indexes.get(files)!;
  const possible = patterns.filter(({ prefix }) => name.startsWith(prefix));
  return [...(byName.get(name) ?? []), ...possible.map(({ template }) => template)];
}
