/** The built-in library: the overloads of a name for one target, made from the templates in `cl/`. */
import { featuresOf, hasSubGroups, type Target } from '../target';
import type { LanguageOptions } from '../token';
import type { BuiltinOverload, Library, OpenLibrary } from './builtin';
import { templatesFor } from './catalogue';
import { type Prototype, vectorForms } from './lanewise';
import { expandMacros } from './macros';
import { type Bindings, bindingsFor, directivesOf, fill, type Template } from './template';

const UNSUFFIXED_FLOAT = /(?<![\w.])(?:0x[\da-f.]+p[+-]?\d+|\d+\.\d*(?:e[+-]?\d+)?|\d+e[+-]?\d+)(?![\w.])/g;

/** The words that hold in an `@if`. */
function conditionsOf(target: Target, options: LanguageOptions): Set<string> {
  const flags = {
    fusedFma: target.fusedFma,
    floatDenormals: target.floatDenormals,
    images: target.imageSupport,
    finiteMath: options.finiteMath,
    unsafeMath: options.unsafeMath,
    softMath: target.softMath,
    convertsHalves: target.convertsHalves,
    softDoubles: target.softDoubles,
    subGroups: hasSubGroups(target),
    version2: options.version >= 200,
  };
  const raised = Object.entries(flags).flatMap(([name, holds]) => (holds ? [name] : []));
  return new Set([...raised, ...target.extensions, ...featuresOf(target, options)]);
}

function prototypeOf(header: string, name: string): Prototype {
  const [, result, pointer, list] = /^(.*?) (\*?)\w+\((.*)\)/s.exec(header)!;
  const parameters = [...list!.matchAll(/(\w[^,]*?) (\*?)(\w+)(?:,|$)/g)].map(([, type, star, name]) => ({
    type: type! + star!,
    name: name!,
  }));
  return { name, result: result! + pointer!, parameters };
}

function instantiate(template: Template, name: string, bindings: Bindings): BuiltinOverload[] {
  const header = fill(template.text.slice(0, template.text.indexOf(') {') + 1), bindings);
  const prototype = prototypeOf(header, name);
  const scalar: BuiltinOverload = {
    result: prototype.result,
    parameters: prototype.parameters.map(({ type }) => type),
    definition() {
      const text = expandMacros(fill(template.text.replace(/\/\/.*/g, ''), bindings));
      // One text serves both precisions, because its literals take the precision of the signature.
      return header.includes('double') ? text : text.replace(UNSUFFIXED_FLOAT, '$&f');
    },
  };
  return [scalar, ...directivesOf(template, 'lanes').flatMap((option) => vectorForms(prototype, option))];
}

function isUsable(name: string, types: string, conditions: ReadonlySet<string>): boolean {
  if (name.startsWith('atom') && /long|double/.test(types) && !conditions.has('cl_khr_int64_base_atomics'))
    return false;
  if (types.includes('half') && !/^v(load|store)/.test(name) && !conditions.has('cl_khr_fp16')) return false;
  return conditions.has('cl_khr_fp64') || !types.includes('double');
}

function findOverloads(name: string, conditions: ReadonlySet<string>): BuiltinOverload[] {
  const bySignature = new Map<string, BuiltinOverload>();
  for (const template of templatesFor(name)) {
    if (isTable(template) || !directivesOf(template, 'if').every((word) => conditions.has(word))) continue;
    for (const overload of bindingsFor(template, name).flatMap((bound) =>
      instantiate(template, name, bound),
    )) {
      const signature = overload.parameters.join();
      if (isUsable(name, overload.result + signature, conditions) && !bySignature.has(signature))
        bySignature.set(signature, overload);
    }
  }
  return [...bySignature.values()];
}

const isTable = (template: Template): boolean => template.text.startsWith('constant ');

/** By conditions, of which a process sees only a few. */
const libraries = new Map<string, Library>();

function createLibrary(conditions: ReadonlySet<string>): Library {
  const known = new Map<string, readonly BuiltinOverload[]>();
  return {
    overloads(name) {
      const overloads = known.get(name) ?? findOverloads(name, conditions);
      // Users' names are not kept, as there is no end to them.
      if (overloads.length > 0) known.set(name, overloads);
      return overloads;
    },
    table: (name) => templatesFor(name).find(isTable)?.text,
  };
}

export const openLibrary: OpenLibrary = (target, options) => {
  const conditions = conditionsOf(target, options);
  const key = [...conditions].join();
  if (!libraries.has(key)) libraries.set(key, createLibrary(conditions));
  return libraries.get(key)!;
};
