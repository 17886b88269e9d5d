/** What the `cpu` and `webgpu` devices support, known without starting either. */
import { CPU_ABILITIES, inMemoryDeviceInfo } from '../backends/in-memory/device';
import { hiddenExtensions } from '../backends/translating/absent-extensions';
import { targetOf } from '../backends/translating/device-info';
import { typicalTarget } from '../backends/webgpu/limits';
import type { Target } from '../compiler/target';
import { UsageError } from './exit-status';

// Both devices read this variable, and a slip in it is the user's and deserves no stack.
try {
  hiddenExtensions();
} catch (error) {
  throw new UsageError((error as Error).message);
}

export const targets = {
  cpu: targetOf(inMemoryDeviceInfo(''), CPU_ABILITIES),
  webgpu: typicalTarget(),
};

export function targetNamed(name: string): Target {
  if (Object.hasOwn(targets, name)) return targets[name as keyof typeof targets];
  throw new UsageError(`--for takes ${Object.keys(targets).join(' or ')}, not "${name}"`);
}
