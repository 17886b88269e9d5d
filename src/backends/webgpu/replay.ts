/**
 * A command of a command buffer is planned and encoded once, and later replays copy its records into the ring. The
 * worker is told once, when the whole replay is there. A command that borrows a scratch buffer, to print or to pack its
 * arguments, is encoded each time. So is one that may have a fault, or may yet be tuned.
 */
import type { CLError } from '../../common/error';
import type { Command, Replay } from '../command';
import type { Gpu } from './gpu';
import type { CommandEncoder } from './operations';
import { StoredRecords } from './stored-records';

const storedBySource = new WeakMap<object, StoredRecords>();

export class ReplayEncoder implements CommandEncoder {
  private readonly commands: readonly Command[];
  private readonly stored: StoredRecords;
  /** For the commands that are not stored, in their order. */
  private readonly planned: CommandEncoder[] = [];
  private readonly encoded: CommandEncoder[] = [];
  private fault: CLError | null = null;
  private readonly evictionsBeforePlanning: number;

  /** Plans all that is new, so that a command that cannot run is refused before any other has started. */
  constructor(
    private readonly gpu: Gpu,
    { source, commands }: Replay,
    mayDefer: boolean,
    private readonly plan: (command: Command, mayDefer: boolean) => CommandEncoder,
  ) {
    if (!storedBySource.has(source))
      storedBySource.set(source, new StoredRecords(gpu.operations.ring, commands.length));
    this.stored = storedBySource.get(source)!;
    this.commands = commands;
    this.evictionsBeforePlanning = gpu.pipelines.evictions;
    this.stored.dropIfOlderThan(this.evictionsBeforePlanning);
    for (let position = 0; position < commands.length; position++) {
      const command = commands[position]!;
      if (!this.stored.has(position, command) && !this.stored.amend(position, command))
        this.planned.push(plan(command, mayDefer));
    }
  }

  encode(): void {
    const { commands, stored, gpu } = this;
    gpu.operations.keepStartTime();
    for (let position = 0; position < commands.length && !this.fault; position++) {
      stored.dropIfOlderThan(gpu.pipelines.evictions);
      position = stored.repeat(commands, position);
      if (position < commands.length) this.encodeAndStore(position, commands[position]!);
    }
  }

  /** Each of its commands has been waited for in turn, so that none runs after a fault. */
  awaitFault(): CLError | null {
    return this.fault;
  }

  conclude(serial: number): void {
    for (let at = 0; at < this.encoded.length; at++) this.encoded[at]!.conclude(serial);
  }

  private encodeAndStore(position: number, command: Command): void {
    const { allocator, operations, pipelines } = this.gpu;
    const plansHold = pipelines.evictions === this.evictionsBeforePlanning;
    const encoder = plansHold ? this.planned[this.encoded.length]! : this.plan(command, false);
    this.encoded.push(encoder);
    const { loans } = allocator.scratch;
    const starts = operations.ring.recordsOf(encoder);
    if (encoder.mayFault) this.fault = encoder.awaitFault!();
    else if (allocator.scratch.loans === loans && !encoder.isProvisional)
      this.stored.store(position, command, encoder, starts);
  }
}
