import type { ErrorName } from '../spec/errors';
import type { CLObject } from './object';

export interface ObjectKind<Name extends string = string> {
  /** As messages say it: `command queue`. */
  readonly name: Name;
  /** As a handle prints: `CLCommandQueue`. */
  readonly label: string;
  /** The status for a handle that is not a live one of this kind. */
  readonly invalid: ErrorName;
}

let handlesMade = 0;

/** What users hold in place of an object. All of its state is private, so they cannot corrupt it. */
export class Handle<Name extends string = string> {
  /** Exists only for the type checker, which tells the kinds apart by it. */
  declare protected readonly kindName: Name;
  readonly #kind: ObjectKind;
  readonly #object: CLObject | undefined;
  readonly #id = ++handlesMade;

  /** @internal */
  constructor(kind: ObjectKind<Name>, object?: CLObject) {
    this.#kind = kind;
    this.#object = object;
  }

  /** @internal */
  static objectOf(value: unknown): CLObject | undefined {
    return typeof value === 'object' && value !== null && #object in value ? value.#object : undefined;
  }

  /** A number that no other handle has. It stands where other bindings give an address. */
  get _(): number {
    return this.#id;
  }

  valueOf(): number {
    return this.#id;
  }

  toString(): string {
    return `[object ${this.#kind.label}@0x${this.#id.toString(16)}]`;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }
}

// Users reach the class through `handle.constructor`, so the way inside must not stay on it.
/** @internal */
export const objectOfHandle = Handle.objectOf;
Reflect.deleteProperty(Handle, 'objectOf');

export type PlatformHandle = Handle<'platform'>;
export type DeviceHandle = Handle<'device'>;
export type ContextHandle = Handle<'context'>;
export type QueueHandle = Handle<'command queue'>;
export type MemoryHandle = Handle<'memory object'>;
export type SamplerHandle = Handle<'sampler'>;
export type ProgramHandle = Handle<'program'>;
export type KernelHandle = Handle<'kernel'>;
export type EventHandle = Handle<'event'>;
export type CommandBufferHandle = Handle<'command buffer'>;
export type MutableCommandHandle = Handle<'mutable command'>;
