/**
 * A launch takes the calling thread less than half as long behind a user event, as a thread of the driver then submits
 * it. That delays the start of the first, so it only pays where the queue still has work.
 */
import type { Command, Launch } from '../../../command';

/** Fewer do not make up for the user event. */
const LEAST_LAUNCHES = 16;

export class RepeatedLaunches {
  private readonly launched = new WeakSet<object>();

  /**
   * Whether these are launches whose kernels and memory have all been launched before. A first launch may be refused,
   * as for lack of memory, and should be by its call.
   */
  mayBeDeferred(commands: readonly Command[]): commands is readonly Launch[] {
    const isKnown = (part: object) => this.launched.has(part);
    return commands.length >= LEAST_LAUNCHES && commands.every((each) => everyPart(each, isKnown));
  }

  /** Call it once the driver has accepted the commands. */
  note(commands: readonly Command[]): void {
    const add = (part: object) => Boolean(this.launched.add(part));
    if (commands.length >= LEAST_LAUNCHES) commands.every((each) => everyPart(each, add));
  }
}

function everyPart(command: Command, test: (part: object) => boolean): boolean {
  return (
    command.kind === 'launch' &&
    test(command.kernel) &&
    command.arguments.every((each) => each.kind !== 'memory' || !each.memory || test(each.memory))
  );
}
