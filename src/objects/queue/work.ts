import type { BackendEvent, BackendQueue } from '../../backends/backend';
import type { Command } from '../../backends/command';
import { CL } from '../../spec/constants';
import type { CLObject } from '../object';

export type CommandSink = Pick<BackendQueue, 'submit'>;

/**
 * Submits work that is not one fixed command, under the rules of `BackendQueue.submit`.
 * It runs when the work's turn comes, and a `CLError` from it then fails the work's event.
 */
export type CustomSubmit = (
  queue: CommandSink,
  waitFor: readonly BackendEvent[],
  blocking: boolean,
  wantEvent: boolean,
) => BackendEvent | null;

/** What an enqueue call builds once its arguments are valid. It can be submitted at once, held back or recorded. */
export interface Work {
  /** A CL_COMMAND_* value. */
  readonly type: number;
  readonly command: Command | CustomSubmit;
  /** What must stay alive until the command has been submitted. */
  readonly uses: readonly CLObject[];
}

/** Stands for a command that has nothing to do. That is valid and has an event, but drivers refuse it. */
export const emptyCommand: Command = { kind: 'marker' };

export const marker: Work = { type: CL.COMMAND_MARKER, command: emptyCommand, uses: [] };
export const barrier: Work = { type: CL.COMMAND_BARRIER, command: { kind: 'barrier' }, uses: [] };

const READS: readonly number[] = [
  CL.COMMAND_READ_BUFFER,
  CL.COMMAND_READ_BUFFER_RECT,
  CL.COMMAND_READ_IMAGE,
  CL.COMMAND_MAP_BUFFER,
  CL.COMMAND_MAP_IMAGE,
];

export function onlyReads({ type }: Work): boolean {
  return READS.includes(type);
}

/** Whether it waits for all earlier commands, even on an out-of-order queue. */
export function waitsForAll({ type }: Work, waitList: readonly unknown[]): boolean {
  return waitList.length === 0 && (type === CL.COMMAND_MARKER || type === CL.COMMAND_BARRIER);
}

/** The views of the user's memory in a command. */
export function hostViewsOf(command: Command | CustomSubmit): Uint8Array[] {
  if (typeof command === 'function') return [];
  if (command.kind === 'replay') return command.commands.flatMap(hostViewsOf);
  if (command.kind === 'copySvm')
    return [command.src, command.dst].filter((side) => side instanceof Uint8Array);
  return 'host' in command ? [command.host] : [];
}
