/** The parameters of every entry point, as data. Whatever needs the position or the meaning of an argument asks here. */
import { commandPrototypes } from './commands';
import { memoryPrototypes } from './memory';
import type { Language, Parameter, Prototype } from './parameter';
import { platformPrototypes } from './platform';
import { programPrototypes } from './program';

export type { Constants, Language, Parameter, Prototype } from './parameter';
export { structs } from './structs';

export const prototypes = {
  ...platformPrototypes,
  ...memoryPrototypes,
  ...programPrototypes,
  ...commandPrototypes,
};

export type EntryPointName = keyof typeof prototypes;

/** In the order in which that language takes them. Empty for a function that only one API has, such as `quickStart`. */
export function parametersOf(entryPoint: string, language: Language): Parameter[] {
  const prototype: Prototype | undefined = prototypes[entryPoint as EntryPointName];
  return prototype?.parameters.filter(({ only = language }) => only === language) ?? [];
}

export function positionOf(parameters: readonly Parameter[], wanted: string): number {
  const position = parameters.findIndex(({ name }) => name === wanted);
  if (position >= 0) return position;
  throw new Error(`no parameter ${wanted} among ${parameters.map(({ name }) => name)}`);
}
