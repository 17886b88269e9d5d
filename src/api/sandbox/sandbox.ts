import { parseBackendNames, startInCode } from '../../backends/registry';
import { CLError } from '../../common/error';
import { LeakRecord } from '../../frontend/observe/leaks';
import { type AnyFunction, interception } from '../../frontend/public-call';
import { type Handle, objectOfHandle } from '../../objects/handle';
import { replacePlatforms } from '../../objects/platform';
import { type OwnershipWatcher, watchers } from '../../objects/watchers';
import { mismatch, requireOptions } from '../compute/checks';
import { refusal, withComputeErrors } from '../compute/errors';
import { Injections } from './injections';
import { launchesOf } from './launches';
import type { FailOptions, Leak, RecordedCall, RecordedLaunch, Sandbox, SandboxOptions } from './types';

type Call = { -readonly [Key in keyof RecordedCall]: RecordedCall[Key] };

export class OpenSandbox implements Sandbox {
  readonly calls: RecordedCall[] = [];
  readonly launches: RecordedLaunch[] = [];
  readonly #leaks = new LeakRecord();
  readonly #injections = new Injections();
  /** That of STRICTCL_LEAKS, which goes on working. */
  readonly #outerWatcher = watchers.ownership;
  #isDisposed = false;

  constructor(options: SandboxOptions = {}) {
    if (interception.current) {
      throw refusal(
        'another sandbox is still open. Dispose of each before the next, and do not run such tests concurrently',
        'CL_INVALID_OPERATION',
      );
    }
    replacePlatforms(withComputeErrors(() => startChosen(options)));
    interception.current = (name, implementation, args) => this.#run(name, implementation, args);
    watchers.launches = (queue, work) => {
      for (const launch of launchesOf(queue, work)) this.launches.push(launch);
    };
    watchers.ownership = this.#outerWatcher ? both(this.#outerWatcher, this.#leaks) : this.#leaks;
  }

  get leaks(): Leak[] {
    return this.#leaks.list();
  }

  fail(name: string, status: string, options?: FailOptions): void {
    if (this.#isDisposed) throw refusal('the sandbox has been disposed', 'CL_INVALID_OPERATION');
    this.#injections.add(name, status, options);
  }

  assertNoLeaks(): void {
    if (this.leaks.length > 0) throw new Error(this.#leaks.text().trimEnd());
  }

  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    replacePlatforms(null);
    interception.current = watchers.launches = null;
    watchers.ownership = this.#outerWatcher;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #run(name: string, implementation: AnyFunction, args: never[]): unknown {
    const call: Call = { name, args, status: 'pending' };
    this.calls.push(call);
    const succeed = (value: unknown): unknown => {
      call.status = 'CL_SUCCESS';
      if (objectOfHandle(value)) call.result = value as Handle;
      return value;
    };
    const fail = (error: unknown): never => {
      call.status = error instanceof CLError ? error.codeName : 'thrown';
      if (error instanceof CLError) call.reason = error.reason;
      throw error;
    };
    try {
      this.#injections.throwIfDue(name);
      const result = implementation(...args);
      return name.endsWith('Async') ? (result as Promise<unknown>).then(succeed, fail) : succeed(result);
    } catch (error) {
      return fail(error);
    }
  }
}

/** Null leaves the choice to the environment. */
function startChosen(options: SandboxOptions) {
  const { backend, profile } = requireOptions(options, 'the options object', ['backend', 'profile']);
  if (backend === undefined && profile === undefined) return null;
  const words: unknown[] = [backend ?? 'null'].flat();
  const names = words.every((word) => typeof word === 'string')
    ? parseBackendNames(words.join(), 'backend')
    : [];
  if (names.length === 0) throw mismatch('backend', "a back end's name, or an array of them", backend);
  if (profile !== undefined && !names.includes('null'))
    throw refusal(`a profile is for the null back end, but backend is ${names.join(', ')}`);
  return startInCode(names, profile);
}

function both(first: OwnershipWatcher, second: OwnershipWatcher): OwnershipWatcher {
  return {
    acquired(object) {
      first.acquired(object);
      second.acquired(object);
    },
    released(object) {
      first.released(object);
      second.released(object);
    },
  };
}
