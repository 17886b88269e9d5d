/** `createSandbox`, which every import exports. Its code is only loaded when it is called. */
import type { Sandbox, SandboxOptions } from './types';

/** For a test: chooses the devices, records calls, launches and leaks, and injects errors, until it is disposed. */
export function createSandbox(options?: SandboxOptions): Sandbox {
  return new (require('./sandbox') as typeof import('./sandbox')).OpenSandbox(options);
}
