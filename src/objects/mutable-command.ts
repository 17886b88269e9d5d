import type { NDRange } from '../common/size3';
import type { CommandBuffer } from './command-buffer';
import type { Bindings, Kernel } from './kernel';
import { CLObject } from './object';

export interface LaunchSettings {
  /** CL_MUTABLE_DISPATCH_* bits. */
  readonly updatableFields: number;
  /** The most work-groups that an update may give it. */
  readonly maxGroups: number;
  /** As the user gave it, with the closing 0; empty for none. */
  readonly propertyList: readonly number[];
}

/** What an update can change in a launch. */
export interface LaunchState {
  readonly bindings: Bindings;
  readonly range: NDRange;
  /** Whether the user gave a local size. False if the kernel's required size was filled in. */
  readonly localIsGiven: boolean;
}

/** A recorded launch. It has no references of its own, and serves for as long as its command buffer does. */
export class MutableCommand extends CLObject<'mutable command'> {
  static readonly kind = {
    name: 'mutable command',
    label: 'CLMutableCommand',
    invalid: 'CL_INVALID_MUTABLE_COMMAND_KHR',
  } as const;

  /** @param position In the buffer's recording. */
  constructor(
    readonly buffer: CommandBuffer,
    readonly position: number,
    readonly kernel: Kernel,
    readonly settings: LaunchSettings,
    public state: LaunchState,
  ) {
    super(MutableCommand.kind, null, [], 'permanent');
  }

  override get usable(): boolean {
    return this.buffer.usable;
  }
}
