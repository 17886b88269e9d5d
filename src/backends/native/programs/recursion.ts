/** Finds recursion, which OpenCL C forbids, for a driver that builds it and then crashes. */
import type { NativeProgram } from './program';

/** The error for a build log, or null if there is no recursion that our compiler can see. */
export function recursionIn({ units, device }: NativeProgram): string | null {
  if (!units.some(({ text }) => mayRecurse(text))) return null;
  const { findRecursion } = require('../../../compiler') as typeof import('../../../compiler');
  const { sourceFiles } =
    require('../../translating/source-file') as typeof import('../../translating/source-file');
  const sources = units.map(({ text, headers, options }) => ({
    source: { text, headers, files: sourceFiles },
    options,
  }));
  return findRecursion(sources, device.target);
}

/** Spares most builds our compiler: a cycle needs a function that is named before its own body has ended. */
function mayRecurse(text: string): boolean {
  const unfinished = new Set<string>();
  let declared: string[] = [];
  let depth = 0;
  for (const [token, name] of text.matchAll(
    /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|#\s*include|\b(\w+)\s*\(|[{};]/g,
  )) {
    if (token.startsWith('#')) return true;
    if (name && depth > 0 && unfinished.has(name)) return true;
    if (name && depth === 0) {
      unfinished.add(name);
      declared.push(name);
    }
    if (token === '{') depth++;
    if (token === '}' && --depth === 0) for (const each of declared) unfinished.delete(each);
    if (depth === 0 && (token === ';' || token === '}')) declared = [];
  }
  return false;
}
