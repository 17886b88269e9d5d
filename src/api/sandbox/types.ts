import type { BackendName } from '../../backends/backend';
import type { EntryPointName } from '../../frontend/prototypes';
import type { Handle, QueueHandle } from '../../objects/handle';
import type { ErrorName } from '../../spec/errors';

/** With neither, the devices stay those of the environment. */
export interface SandboxOptions {
  readonly backend?: BackendName | readonly BackendName[] | undefined;
  /** The devices of `null`, which it implies: a shipped profile's name, a file's path, or what such a file holds. */
  readonly profile?: string | object | undefined;
}

export interface RecordedCall {
  /** As in C, such as `clCreateBuffer`, whichever import made the call. */
  readonly name: string;
  /** As that import was given them. Arrays among them are not copied. */
  readonly args: readonly unknown[];
  /** `CL_SUCCESS` or an error's name. A promise is `pending` at first, and `thrown` stands for any other exception. */
  readonly status: string;
  /** Why it was refused. */
  readonly reason?: string;
  /** The handle that it returned, if it returned one. */
  readonly result?: Handle;
}

export interface RecordedLaunch {
  readonly kernel: string;
  readonly queue: QueueHandle;
  readonly global: readonly number[];
  readonly local: readonly number[] | null;
  readonly offset: readonly number[];
  /** By the names of the kernel's parameters. */
  readonly args: Readonly<Record<string, unknown>>;
}

export interface Leak {
  /** Such as `memory object`. */
  readonly kind: string;
  readonly count: number;
  /** Where they were made. */
  readonly stack: string;
}

export interface FailOptions {
  /** How many such calls pass first. The default is 0. */
  readonly skip?: number;
  /** How many then fail. The default is 1, and it may be Infinity. */
  readonly times?: number;
}

export interface Sandbox extends Disposable {
  /** In the order in which they began. */
  readonly calls: RecordedCall[];
  /** In the order in which they were enqueued, with those of command buffers and graphs at each replay. */
  readonly launches: RecordedLaunch[];
  /** The objects that were made in the sandbox, and have not been released. */
  readonly leaks: Leak[];
  /** Refuses the next call of that name with that status, before the call does anything. */
  fail(name: EntryPointName, status: ErrorName, options?: FailOptions): void;
  /** Throws an error that lists `leaks`, if there are any. */
  assertNoLeaks(): void;
  /** Restores the devices, and stops recording and injecting. The records stay, and nothing is released. */
  dispose(): void;
}
