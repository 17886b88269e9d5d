import type { BackendEvent, BackendQueue } from '../backends/backend';
import type { Command } from '../backends/command';
import { CL } from '../spec/constants';
import type { CLObject } from './object';

/**
 * Submits work that is not one fixed command, under the rules of `BackendQueue.submit`.
 * It runs when the work's turn comes, and a `CLError` from it then fails the work's event.
 */
export type Submitter = (
  queue: BackendQueue,
  waitFor: readonly BackendEvent[],
  blocking: boolean,
  wantEvent: boolean,
) => BackendEvent | null;

/** What an enqueue call builds once its arguments are valid. It can be submitted at once, held back or recorded. */
export interface Work {
  /** A CL_COMMAND_* value. */
  readonly type: number;
  readonly command: Command | Submitter;
  /** What must stay alive until the command has been submitted. */
  readonly uses: readonly CLObject[];
}

/** Stands for a command that has nothing to do. That is valid and has an event, but drivers refuse it. */
export const emptyCommand: Command = { kind: 'marker' };

export const marker: Work = { type: CL.COMMAND_MARKER, command: emptyCommand, uses: [] };
export const barrier: Work = { type: CL.COMMAND_BARRIER, command: { kind: 'barrier' }, uses: [] };

/** The views of the user's memory in a command. */
export function hostViewsOf(command: Command | Submitter): Uint8Array[] {
  if (typeof command === 'function') return [];
  if (command.kind === 'replay') return command.commands.flatMap(hostViewsOf);
  if (command.kind === 'copySvm')
    return [command.src, command.dst].filter((side) => side instanceof Uint8Array);
  return 'host' in command ? [command.host] : [];
}
