/** Emits standard WGSL for one shape of launch, and describes it as plain data. */
import { roundUp, volumeOf } from '../../common/size3';
import { emitWgsl } from '../../compiler/back/wgsl';
import type { WgslKernel, WgslVariant } from '../../compiler/back/wgsl/interface';
import { chooseSpills } from '../../compiler/back/wgsl/spills';
import type { IrKernel } from '../../compiler/ir/ir';
import { PRINTF_BUFFER_SIZE } from '../../compiler/printf';
import type { KernelFacts } from '../../compiler/specialisation';
import type { Shape } from './specialisation';
import type { Binding, Shader } from './translation';

const DEFAULT_LIMITS = {
  maxStorageBuffersPerShaderStage: 8,
  maxComputeWorkgroupStorageSize: 16384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupSizeY: 256,
  maxComputeWorkgroupSizeZ: 64,
};

/** Nothing is known of the adapter, so the shader has the workarounds of all. */
export function standardVariant(
  facts: KernelFacts,
  shape: Shape,
  localMemorySize = DEFAULT_LIMITS.maxComputeWorkgroupStorageSize,
): WgslVariant {
  return {
    ...shape,
    standard: true,
    padded: !facts.observesGroups,
    folded: false,
    software: true,
    swiftShader: true,
    dropsStrayWrites: false,
    subgroups: false,
    subGroupLanes: 0,
    immediateBytes: 0,
    localMemorySize,
    spills: chooseSpills(facts.privateVariables, false, true),
  };
}

export function shaderOf(kernel: IrKernel, variant: WgslVariant): Shader {
  const wgsl = emitWgsl(kernel, variant);
  const { localSize } = variant;
  const bindings = bindingsOf(kernel, variant, wgsl);
  const needed: typeof DEFAULT_LIMITS = {
    maxStorageBuffersPerShaderStage: bindings.filter(({ type }) => type !== 'uniform').length,
    maxComputeWorkgroupStorageSize: wgsl.localMemorySize,
    maxComputeInvocationsPerWorkgroup: volumeOf(localSize),
    maxComputeWorkgroupSizeX: localSize[0],
    maxComputeWorkgroupSizeY: localSize[1],
    maxComputeWorkgroupSizeZ: localSize[2],
  };
  const raised = Object.entries(needed).filter(
    ([name, value]) => value > DEFAULT_LIMITS[name as keyof typeof needed],
  );
  return {
    wgsl: wgsl.code,
    localSize,
    bindings,
    parameterBlock: { size: wgsl.parameters.size, fields: wgsl.parameters.fields },
    requiredLimits: Object.fromEntries(raised),
  };
}

function bindingsOf({ signature }: IrKernel, { placements }: WgslVariant, wgsl: WgslKernel): Binding[] {
  const { storage, parameters, constants, printf, spills } = wgsl;
  const bindings = storage.map(({ writable, elementSize }, binding): Binding => {
    const type = writable ? 'storage' : 'read-only-storage';
    const index = placements.findIndex((place) => place?.binding === binding);
    if (signature.parameters[index]?.isImplicit) return { binding, type, holds: 'globals' };
    return { binding, type, holds: 'argument', index, elementSize };
  });
  if (constants) {
    const type = constants.uniform ? 'uniform' : 'read-only-storage';
    bindings.push({ binding: constants.binding, type, holds: 'constants', words: wordsOf(constants.bytes) });
  }
  if (printf !== null)
    bindings.push({ binding: printf, type: 'storage', holds: 'printf', size: PRINTF_BUFFER_SIZE });
  if (spills)
    bindings.push({
      binding: spills.binding,
      type: 'storage',
      holds: 'scratch',
      bytesPerItem: spills.itemSize,
    });
  if (parameters.binding !== null)
    bindings.push({ binding: parameters.binding, type: 'uniform', holds: 'parameters' });
  return bindings;
}

/** Padded so that any array of vectors covers them. */
export function wordsOf(bytes: Uint8Array): number[] {
  const words = new Uint32Array(roundUp(bytes.length, 16) / 4);
  new Uint8Array(words.buffer).set(bytes);
  return Array.from(words);
}
