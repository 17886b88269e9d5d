/** Builds programs and translates kernels, one request at a time. */
import { CLError } from '../../../common/error';
import { type MessagePort, workerData } from '../../../host/workers';
import { buildHere, Executable, KernelSource } from '../executable';
import type { Built } from '../recipe';
import { type Answer, MAX_PROGRAMS, type Request } from './threads';

const { port } = workerData as { readonly port: MessagePort };
/** With the latest last. */
const programs = new Map<number, Executable>();

function remember(number: number, executable: Executable): Executable {
  programs.delete(number);
  programs.set(number, executable);
  if (programs.size > MAX_PROGRAMS) programs.delete(programs.keys().next().value!);
  return executable;
}

function perform(request: Request): unknown {
  const { program, recipe } = request;
  if (request.kind === 'translate') {
    const executable = remember(
      program,
      programs.get(program) ?? new Executable(recipe, request.summary, null),
    );
    return new KernelSource(executable, request.kernel).translate(request.order, false);
  }
  const { executable, log } = buildHere(recipe, true);
  if (executable) remember(program, executable);
  return { recipe: executable?.recipe ?? recipe, summary: executable?.summary ?? null, log } satisfies Built;
}

function answerTo(request: Request): Answer | null {
  try {
    return { value: perform(request) };
  } catch (error) {
    // The caller then tries itself, and so gets any other error with its stack.
    return error instanceof CLError ? { refusal: { code: error.code, reason: error.reason } } : null;
  }
}

port.on('message', (request: Request) => port.postMessage(answerTo(request)));
