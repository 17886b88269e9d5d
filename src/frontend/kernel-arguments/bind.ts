/** What the typed and the raw way of setting an argument share. */
import type { KernelArgument } from '../../backends/command';
import { Queue } from '../../objects/command-queue';
import { objectOfHandle } from '../../objects/handle';
import type { Kernel } from '../../objects/kernel';
import { MemObject } from '../../objects/memory';
import type { CLObject } from '../../objects/object';
import { Sampler } from '../../objects/sampler';
import { requireParameter } from '../../validation/kernel';
import { nameOfArgument, validateArgument } from '../../validation/kernel-arguments';
import { decodeHandle } from '../decode/handles';
import { decodeUint } from '../decode/values';

export function decodeArgumentIndex(kernel: Kernel, index: unknown): number {
  const at = decodeUint(index, 'index', 'CL_INVALID_ARG_INDEX');
  requireParameter(kernel, at);
  return at;
}

export function bindArgument(
  kernel: Kernel,
  index: number,
  argument: KernelArgument,
  object: CLObject | null,
): void {
  validateArgument(kernel, index, argument, object);
  kernel.setArgument(index, argument, object);
}

const nullBuffer: KernelArgument = { kind: 'memory', memory: null };

/** `null` is a null buffer. */
export function bindMemory(kernel: Kernel, index: number, value: unknown): void {
  const object = objectOfHandle(value);
  // Naming the argument builds a string, so only a refusal does it.
  const isLive = object?.kind === MemObject.kind && object.usable;
  if (isLive && kernel.bindings.objects[index] === object) return;
  const memory =
    isLive || value === null
      ? (object as MemObject | undefined)
      : decodeHandle(value, MemObject, nameOfArgument(kernel, index));
  bindArgument(kernel, index, memory?.argument ?? nullBuffer, memory ?? null);
}

export function bindSampler(kernel: Kernel, index: number, value: unknown): void {
  const sampler = decodeHandle(value, Sampler, nameOfArgument(kernel, index));
  bindArgument(kernel, index, { kind: 'sampler', sampler: sampler.backend }, sampler);
}

export function bindQueue(kernel: Kernel, index: number, value: unknown): void {
  const queue = decodeHandle(value, Queue, nameOfArgument(kernel, index), 'CL_INVALID_DEVICE_QUEUE');
  bindArgument(kernel, index, { kind: 'queue', queue: queue.backend }, queue);
}

/** Binds it as the kind that the parameter takes. If that is unknown, the handle's own kind decides. */
export function bindHandle(kernel: Kernel, index: number, value: unknown): void {
  const { kind } = kernel.signature.parameters[index]!;
  const given =
    kind === 'unknown' || kind === 'value' || kind === 'local' ? objectOfHandle(value) : undefined;
  if (kind === 'sampler' || given instanceof Sampler) bindSampler(kernel, index, value);
  else if (kind === 'queue' || given instanceof Queue) bindQueue(kernel, index, value);
  else bindMemory(kernel, index, value);
}
