import type { Diagnostics, Location } from '../../diagnostics';
import { MAX_NESTING } from '../parse/limits';
import type { UserFunction } from './tree';

/**
 * The functions that `roots` reach, callees first. Reports recursion and chains of calls past the nesting limit.
 * `definitionOf` finds the body that a call leads to, if there is one.
 */
export function orderCalls(
  roots: readonly UserFunction[],
  definitionOf: (callee: UserFunction, location: Location) => UserFunction | null,
  diagnostics: Diagnostics,
): UserFunction[] {
  /** The longest chain of calls that starts at each finished function. */
  const heights = new Map<UserFunction, number>();
  const path: UserFunction[] = [];
  const tooDeep = (location: Location): never =>
    diagnostics.fatal(location, `depth of calls exceeds the limit of ${MAX_NESTING}`);

  function visit(caller: UserFunction): number {
    const known = heights.get(caller);
    if (known) return known;
    if (path.push(caller) > MAX_NESTING) tooDeep(caller.location);
    let height = 1;
    for (const { callee, location } of caller.body!.calls) {
      const definition = definitionOf(callee, location);
      if (!definition) continue;
      if (path.includes(definition)) {
        const cycle = [...path.slice(path.indexOf(definition)), definition].map(({ name }) => name);
        diagnostics.error(location, `recursion is not allowed in OpenCL: ${cycle.join(' -> ')}`);
      } else height = Math.max(height, 1 + visit(definition));
      if (height > MAX_NESTING) tooDeep(location);
    }
    path.pop();
    heights.set(caller, height);
    return height;
  }

  for (const root of roots) visit(root);
  return [...heights.keys()];
}
