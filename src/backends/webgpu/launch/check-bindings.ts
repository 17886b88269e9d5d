import type { WgslKernel } from '../../../compiler/back/wgsl/interface';
import type { KernelFacts } from '../../../compiler/specialisation';
import type { BindingPlan } from './bindings';

/**
 * The launch binds by what holds of the kernel for any arguments, and the shader is compiled for these arguments. If the
 * two disagreed, results would be lost in silence: a packed buffer, for one, is only copied back if it counts as written.
 */
export function checkBindings(
  wgsl: WgslKernel,
  { direct, packs, places }: BindingPlan,
  facts: KernelFacts,
): void {
  const fail = (problem: string): never => {
    throw new Error(`The shader and its launch disagree, which is a fault in strictcl: ${problem}.`);
  };
  const count = direct.length + packs.length;
  if (wgsl.storage.length !== count)
    fail(`it has ${wgsl.storage.length} bindings for buffers, and is given ${count}`);
  if (wgsl.printf !== null && !facts.usesPrintf) fail('it prints');
  for (const [index, use] of wgsl.access.entries()) {
    if (use !== 'none' && !places[index]) fail(`it uses argument ${index}, which is not bound`);
    if (use === 'write' && facts.access[index] !== 'write')
      fail(`it writes argument ${index}, which counts as only read`);
  }
}
