/** What a command needs if it is to run after its `submit` has returned. */
import { CLError } from '../../common/error';
import type { BackendMemory } from '../backend';
import type { Command, HostTransfer, SvmPointer } from '../command';

/** Each `retain` needs a `release`. */
export interface RetainedMemory extends BackendMemory {
  retain(): void;
}

/** Shared virtual memory has such a memory for the whole allocation. */
export const memoryBehind = ({ svm }: SvmPointer): BackendMemory =>
  (svm as unknown as { memory: BackendMemory }).memory;

function operandsOf(command: Command): (BackendMemory | SvmPointer | Uint8Array | null | false)[] {
  if (command.kind === 'replay') return command.commands.flatMap(operandsOf);
  if (command.kind === 'launch') {
    const given = command.arguments.map((each) =>
      each.kind === 'svm' ? each.pointer : each.kind === 'memory' && each.memory,
    );
    return [...given, ...command.indirectSvm];
  }
  return [
    'buffer' in command && command.buffer,
    'image' in command && command.image,
    'src' in command && command.src,
    'dst' in command && command.dst,
    'pointer' in command && command.pointer,
  ];
}

export function memoriesOf(command: Command): RetainedMemory[] {
  return operandsOf(command).flatMap((each) => {
    if (!each || each instanceof Uint8Array) return [];
    return ('svm' in each ? memoryBehind(each) : each) as RetainedMemory;
  });
}

const isTransfer = (command: Command): command is HostTransfer => 'host' in command;
export const isRead = (command: Command): boolean => isTransfer(command) && command.kind.startsWith('read');

/** Such a command reads or writes the host's memory only as it runs, and so cannot wait. */
export function copiesHostMemory(command: Command): boolean {
  if (command.kind === 'replay') return command.commands.some(copiesHostMemory);
  return (
    command.kind === 'copySvm' && (command.src instanceof Uint8Array || command.dst instanceof Uint8Array)
  );
}

/** The reads that have yet to deliver into each block of host memory, oldest first. */
const reads = new WeakMap<ArrayBufferLike, Set<WaitingCommand>>();

/** Returns once no waiting read has yet to deliver into these bytes. */
export function awaitWaitingReadsInto({ buffer, byteOffset, length }: Uint8Array): void {
  for (const read of reads.get(buffer) ?? []) {
    const { target } = read;
    if (target && target.byteOffset < byteOffset + length && byteOffset < target.byteOffset + target.length)
      read.wait();
  }
}

/** Makes a command independent of what the program does until its turn: it has its own bytes, and keeps its memory. */
export class WaitingCommand {
  readonly command: Command;
  /** The host memory that a read is to fill. */
  readonly target: Uint8Array | null = null;
  /** The bytes that it holds for a write. */
  readonly heldBytes: number = 0;
  /** The bytes that it reads or writes. They count for those who await room. */
  readonly transferBytes: number;
  private readonly memories: readonly RetainedMemory[];

  /** @param wait Returns once the command has run. */
  constructor(
    given: Command,
    readonly wait: () => void,
  ) {
    this.command = given;
    this.transferBytes = isTransfer(given) ? given.host.length : 0;
    if (isTransfer(given) && isRead(given)) {
      this.target = given.host;
      reads.set(given.host.buffer, (reads.get(given.host.buffer) ?? new Set<WaitingCommand>()).add(this));
    } else if (isTransfer(given)) {
      // A Buffer's own `slice` would share the bytes.
      this.command = { ...given, host: new Uint8Array(given.host) };
      this.heldBytes = given.host.length;
    }
    this.memories = memoriesOf(given);
    for (const memory of this.memories) memory.retain();
  }

  /** Why it can no longer run. */
  get failure(): CLError | null {
    if (!this.target || this.target.length >= this.transferBytes) return null;
    return new CLError(
      'CL_INVALID_VALUE',
      'the host memory of a read was detached or shrunk before it finished',
    );
  }

  release(): void {
    if (this.target) reads.get(this.target.buffer)?.delete(this);
    for (const memory of this.memories) memory.release();
  }
}
