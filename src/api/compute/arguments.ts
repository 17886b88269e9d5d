/** Turns a user's value into what `setKernelArg` takes. The core then checks kinds, sizes and fields. */
import { types } from 'node:util';
import type { KernelArgumentValue } from '../../frontend/kernel-arguments/typed';
import type { MemoryHandle } from '../../objects/handle';
import { CL } from '../../spec/constants';
import { Accessor, LocalAccessor } from './accessor';
import { mismatch } from './checks';
import { cl } from './core';
import { type ArrayType, scalarOf } from './elements';
import { refusal } from './errors';
import type { ParameterInfo } from './kernel-info';
import { isMemory, Region } from './memory';
import type { Plan } from './plan';
import { isStruct, layoutDifference, type StructType } from './structs';

export interface CoreArgument {
  readonly type: string | null;
  readonly value: KernelArgumentValue;
}

export function isPlace(value: unknown): boolean {
  return isMemory(value) || value instanceof Region || value instanceof Accessor;
}

export function coreArgument(plan: Plan, parameter: ParameterInfo, value: unknown): CoreArgument {
  const { name, usage } = parameter;
  if (value instanceof LocalAccessor) {
    if (parameter.kind === 'local') requireElements(parameter, value.type);
    return { type: 'local', value: value.length * value.type.BYTES_PER_ELEMENT };
  }
  if (!isPlace(value)) return plainArgument(parameter, value);
  if (value instanceof Accessor && value.mode === 'read' && usage !== 'read' && parameter.kind === 'buffer') {
    throw refusal(`${name} is not const, so it cannot take a read accessor`, 'CL_INVALID_ARG_VALUE');
  }
  const region = plan.use(value, name, usage);
  if (parameter.kind === 'buffer') requireElements(parameter, region.memory.type);
  return { type: 'cl_mem', value: handleOf(plan, region, name) };
}

export function plainArgument({ kind, name, scalar }: ParameterInfo, value: unknown): CoreArgument {
  if (kind === 'local') throw mismatch(name, 'from group.local', value);
  if (kind === 'image' || (kind === 'buffer' && value !== null)) {
    throw mismatch(name, `from context.${kind === 'image' ? 'createImage' : 'createBuffer'}`, value);
  }
  // The core would take a typed array for a vector's bytes, whatever its elements are.
  if (scalar && types.isTypedArray(value)) return { type: null, value: [...value] };
  return { type: null, value: typeof value === 'boolean' ? Number(value) : (value as KernelArgumentValue) };
}

export function requireElements(parameter: ParameterInfo, type: ArrayType): void {
  if (isStruct(type)) requireLayout(parameter, type);
  else requireScalar(parameter, type);
}

/** A macro of the device or the build can give a struct another layout than the one that its type was written for. */
function requireLayout({ name, scalar, pointee }: ParameterInfo, type: StructType): void {
  if (scalar)
    throw refusal(`${name} points to ${scalar}, but is given ${type.name} structs`, 'CL_INVALID_ARG_VALUE');
  const difference = pointee && layoutDifference(type.layout, pointee, type.name);
  if (!difference) return;
  throw refusal(
    `${name} is given ${type.name} structs, but in this build it points to a layout that differs at ${difference}`,
    'CL_INVALID_ARG_VALUE',
  );
}

function requireScalar({ name, scalar }: ParameterInfo, type: ArrayType): void {
  const given = scalarOf(type);
  if (!scalar || scalar === given || (scalar === 'half' && given === 'ushort')) return;
  throw refusal(
    `${name} points to ${scalar}, but is given the ${given} elements of ${type.name}`,
    'CL_INVALID_ARG_VALUE',
  );
}

/** A range becomes a sub-buffer, so that the kernel's index 0 is the range's first element. */
function handleOf({ contextState, temporary }: Plan, region: Region, name: string): MemoryHandle | null {
  const { memory } = region;
  if (region.length === memory.whole.length) return memory.handle;
  if (region.shape !== 'range')
    throw refusal(`${name} takes a whole buffer or image, or a range, but is given a rectangle`);
  const { start, end } = region.access('read');
  if (start === end) return null;
  const alignment = contextState.device.info.DEVICE_MEM_BASE_ADDR_ALIGN / 8;
  if (start % alignment !== 0) {
    const unit = memory.type.BYTES_PER_ELEMENT;
    // Only the power of two in a struct's size helps to align it.
    const step = alignment / (unit & -unit);
    throw refusal(
      `${name} is given a range from element ${region.origin[0]}, but on this device it must start at a multiple of ` +
        `${step}. Pass the whole buffer, and launch with an offset.`,
      'CL_MISALIGNED_SUB_BUFFER_OFFSET',
    );
  }
  const part = { origin: start, size: end - start };
  return temporary(cl.createSubBuffer(memory.object.root.expose(), 0, CL.BUFFER_CREATE_TYPE_REGION, part));
}
