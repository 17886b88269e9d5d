import type { BackendQueue } from '../../backends/backend';
import type { Command } from '../../backends/command';
import { CL } from '../../spec/constants';
import type { ForeignTransfer } from './foreign-transfers';
import type { MapCommand, UnmapCommand } from './map-commands';
import type { Holdable } from './participants';

export type CommandSink = Pick<BackendQueue, 'submit'>;

export type QueueCommand = Command | MapCommand | UnmapCommand | ForeignTransfer;

/** What an enqueue call builds once its arguments are valid. It can be submitted at once, held back or recorded. */
export interface Work<Kind extends QueueCommand = Command> {
  /** A CL_COMMAND_* value. */
  readonly type: number;
  readonly command: Kind;
  /** What must stay alive until the command has been submitted. */
  readonly uses: readonly Holdable[];
}

/** Only a queue takes maps, unmaps and transfers: they cannot be recorded. */
export type AnyWork = Work<QueueCommand>;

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

export function onlyReads({ type }: AnyWork): boolean {
  return READS.includes(type);
}

/** Whether it waits for all earlier commands, even on an out-of-order queue. */
export function waitsForAll({ type }: AnyWork, waitList: readonly unknown[]): boolean {
  return waitList.length === 0 && (type === CL.COMMAND_MARKER || type === CL.COMMAND_BARRIER);
}

/** The views of the user's memory in a command. A map or an unmap checks its own. */
export function hostViewsOf(command: QueueCommand): Uint8Array[] {
  if (command.kind === 'replay') return command.commands.flatMap(hostViewsOf);
  if (command.kind === 'copySvm')
    return [command.src, command.dst].filter((side) => side instanceof Uint8Array);
  return 'host' in command ? [command.host] : [];
}
