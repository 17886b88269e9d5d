import type { Command, Replay } from '../backends/command';
import { CL } from '../spec/constants';
import type { Resource } from './lifetime';
import type { Holdable } from './queue/participants';
import { hostViewsOf, type Work } from './queue/work';

/** One recorded command. */
export interface Step {
  /** Null for a launch that still lacks an argument. */
  readonly command: Command | null;
  readonly uses: readonly Holdable[];
}

/** The commands of a command buffer, in the order in which they run. It keeps their objects alive. */
export class Recording implements Resource {
  /** The user's memory that the commands copy from or to. */
  readonly hostViews: Uint8Array[] = [];
  private readonly steps: Step[] = [];
  /** The steps' commands, in a list of their own that a replay can copy in one go. */
  private readonly commands: (Command | null)[] = [];
  private incompleteSteps = 0;
  private replay: Work | null = null;

  get isComplete(): boolean {
    return this.incompleteSteps === 0;
  }

  /** Returns the step's position. */
  append(step: Step): number {
    this.hold(step);
    if (step.command) this.hostViews.push(...hostViewsOf(step.command));
    this.commands.push(step.command);
    return this.steps.push(step) - 1;
  }

  stepAt(position: number): Step {
    return this.steps[position]!;
  }

  /** Returns the earlier step, whose objects stay held until the caller passes it to `drop`. */
  replace(position: number, step: Step): Step {
    const earlier = this.steps[position]!;
    this.hold(step);
    this.steps[position] = step;
    this.commands[position] = step.command;
    this.replay = null;
    return earlier;
  }

  drop(step: Step): void {
    if (!step.command) this.incompleteSteps--;
    for (let at = 0; at < step.uses.length; at++) step.uses[at]!.drop();
  }

  /** Only once it is complete, and to be enqueued at once. Later updates do not change its commands. */
  asWork(): Work {
    this.replay ??= new ReplayWork(this, this.commands.slice() as Command[], this.steps);
    return this.replay;
  }

  release(): void {
    for (const step of this.steps.splice(0)) this.drop(step);
    this.commands.length = 0;
    this.hostViews.length = 0;
    this.replay = null;
  }

  private hold(step: Step): void {
    if (!step.command) this.incompleteSteps++;
    for (let at = 0; at < step.uses.length; at++) step.uses[at]!.hold();
  }
}

class ReplayWork implements Work {
  readonly type = CL.COMMAND_COMMAND_BUFFER_KHR;
  readonly command: Replay;

  constructor(
    source: Recording,
    commands: readonly Command[],
    private readonly steps: readonly Step[],
  ) {
    this.command = { kind: 'replay', source, commands };
  }

  /** Built on demand: only a replay that waits for a user event reads it, and does so while it is being enqueued. */
  get uses(): Holdable[] {
    return this.steps.flatMap((step) => step.uses);
  }
}
