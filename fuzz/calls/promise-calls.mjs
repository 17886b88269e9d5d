// Plausible arguments for the promise forms, which only `strictcl` has.
import { commandCalls } from './command-calls.mjs';
import { buildOptions } from './object-calls.mjs';

export const promiseCalls = {
  finishAsync: { args: (w) => [w.commandQueue()], weight: 0.4 },
  waitForEventsAsync: { args: (w) => [[w.handle('event', 'userEvent'), w.handle('event')]], weight: 0.4 },
  buildProgramAsync: { args: (w) => [w.spare('program'), null, buildOptions(w)], weight: 0.2 },
  warmUpAsync: {
    args: (w) => [w.commandQueue(), ...commandCalls.clEnqueueNDRangeKernel.ownArgs(w)],
    weight: 0.3,
  },
  waitForRoomAsync: { args: (w) => [w.commandQueue(), w.dice.pick([0, 4096, 2 ** 40])], weight: 0.2 },
};
