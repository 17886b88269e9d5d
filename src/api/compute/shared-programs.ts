/** Programs that a context builds once, at their first use, and disposes with itself. */
import type { Plan } from './plan';
import { buildProgram, buildProgramAsync, type Program } from './program';
import type { ContextState } from './step';

const options = { options: '-w' };

/** Stops a rehearsal at a program that has yet to be built. */
export class UnbuiltProgram extends Error {
  constructor(readonly source: string) {
    super('prepare stops its function here to build a program, so this error must be passed on');
  }
}

export function sharedProgram({ contextState, isRehearsal }: Plan, source: string): Program {
  let program = contextState.programs.get(source);
  if (program) return program;
  if (isRehearsal) throw new UnbuiltProgram(source);
  program = buildProgram(contextState, source, options);
  contextState.programs.set(source, program);
  return program;
}

export async function buildSharedProgram(contextState: ContextState, source: string, signal?: AbortSignal) {
  const program = await buildProgramAsync(contextState, source, { ...options, signal });
  if (contextState.programs.has(source)) program.dispose();
  else contextState.programs.set(source, program);
}
