/** Finds the definition of each function and constant that a unit only declares. */

import type { Diagnostics, Location } from '../../diagnostics';
import { spell } from '../check/spelling';
import type { CheckedUnit, UserFunction, Variable } from '../check/tree';
import { isComplete, sizeOfType, type Type } from '../check/types';

/** Units have their own struct types, so across them, types are compared by shape. */
function shapeOf(type: Type): string {
  if (type.kind === 'record')
    return `${type.record.keyword} of ${isComplete(type) ? sizeOfType(type) : 0} bytes`;
  if (type.kind === 'pointer') return `${type.target.space} pointer`;
  if (type.kind === 'array') return `array of ${shapeOf(type.element)}`;
  return spell({ ...type, alias: undefined, isConst: false, isVolatile: false, space: undefined });
}

const shapesOf = ({ result, parameterTypes }: UserFunction): string =>
  [result, ...parameterTypes].map(shapeOf).join();

function symbolOf({ name, isOverloadable, parameterTypes }: UserFunction): string {
  const plainName = (type: Type): string =>
    type.kind === 'pointer'
      ? `${plainName(type.target)}*`
      : spell({ ...type, alias: type.kind === 'record' && !type.record.tag ? type.alias : undefined });
  return isOverloadable ? `${name}(${parameterTypes.map(plainName).join(', ')})` : name;
}

export class Linker {
  private readonly functions = new Map<string, UserFunction>();
  private readonly variables = new Map<string, Variable>();
  /** By name, a sampler that differs from the one in `variables`. */
  private readonly rivalSamplers = new Map<string, Variable>();
  private readonly reported = new Set<UserFunction | Variable>();

  constructor(
    units: readonly CheckedUnit[],
    private readonly diagnostics: Diagnostics,
  ) {
    const definitions = units.flatMap((unit) => unit.functions);
    for (const definition of definitions) {
      if (definition.linkage === 'external') this.define(this.functions, symbolOf(definition), definition);
    }
    // The host finds a kernel by its name alone, so overloading does not set two apart.
    const kernels = new Map<string, UserFunction>();
    for (const definition of this.functions.values()) {
      if (definition.kernel) this.define(kernels, definition.name, definition);
    }
    for (const definition of definitions.filter(({ linkage }) => linkage === 'inline')) {
      if (!this.functions.has(symbolOf(definition))) this.functions.set(symbolOf(definition), definition);
    }
    for (const variable of units.flatMap((unit) => unit.exports)) this.defineVariable(variable);
  }

  /** Null after an error, and for a prototype that only repeats a built-in. */
  functionFor(callee: UserFunction, location: Location): UserFunction | null {
    if (callee.body) return callee;
    const definition = callee.linkage === 'internal' ? undefined : this.functions.get(symbolOf(callee));
    if (definition && shapesOf(definition) === shapesOf(callee)) return definition;
    return !definition && callee.builtin ? null : this.refuse(callee, definition, location);
  }

  variableFor(variable: Variable, location: Location): Variable | null {
    const isGlobal = variable.type.space === 'global';
    if (variable.data || (isGlobal && !variable.isExternal)) return variable;
    const definition = this.variables.get(variable.name);
    const rival = this.rivalSamplers.get(variable.name);
    if (rival) {
      this.rivalSamplers.delete(variable.name);
      this.define(this.variables, rival.name, rival);
    }
    const isInSameSpace = isGlobal ? definition?.type.space === 'global' : definition?.data;
    if (definition && isInSameSpace && shapeOf(definition.type) === shapeOf(variable.type)) return definition;
    return this.refuse(variable, definition, location);
  }

  /** As in clang, each unit keeps its own samplers. Two only clash for a unit that declares the name `extern`. */
  private defineVariable(variable: Variable): void {
    const earlier = this.variables.get(variable.name);
    if (!earlier || (earlier.type.kind !== 'sampler' && variable.type.kind !== 'sampler')) {
      this.define(this.variables, variable.name, variable);
    } else if (
      earlier.type.kind !== variable.type.kind ||
      `${earlier.data?.bytes}` !== `${variable.data?.bytes}`
    ) {
      this.rivalSamplers.set(variable.name, variable);
    }
  }

  private define<Item extends UserFunction | Variable>(
    table: Map<string, Item>,
    name: string,
    item: Item,
  ): void {
    const earlier = table.get(name);
    if (!earlier) {
      table.set(name, item);
      return;
    }
    this.diagnostics.error(item.location, `duplicate symbol '${name}'`);
    this.diagnostics.note(earlier.location, 'previous definition is here');
  }

  private refuse<Item extends UserFunction | Variable>(
    wanted: Item,
    found: Item | undefined,
    location: Location,
  ): null {
    if (this.reported.has(wanted)) return null;
    this.reported.add(wanted);
    if (found) {
      this.diagnostics.error(
        wanted.location,
        `'${wanted.name}' is declared with another type than it is defined with`,
      );
      this.diagnostics.note(found.location, 'the definition is here');
    } else this.diagnostics.error(location, `undefined symbol '${wanted.name}'`);
    return null;
  }
}
