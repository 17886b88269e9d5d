/** Compares an argument with its parameter, by kind, byte size and class of number, and never by the name of its type. */

import type { KernelArgument } from '../backends/command';
import { CLError } from '../common/error';
import type { KernelParameter, ValueLayout } from '../compiler/signature';
import type { Queue } from '../objects/command-queue';
import type { Kernel } from '../objects/kernel';
import type { MemObject } from '../objects/memory';
import type { CLObject } from '../objects/object';
import { CL } from '../spec/constants';
import type { ErrorName } from '../spec/errors';
import { POINTER_SIZE } from '../spec/info-types';

/** As messages name it: `argument 2 (uint count) of kernel square`. */
export function nameOfArgument(kernel: Kernel, index: number): string {
  const { name, parameters } = kernel.signature;
  const parameter = parameters[index]!;
  const declaration = parameter.kind === 'unknown' ? '' : ` (${parameter.typeName} ${parameter.name})`;
  return `argument ${index}${declaration} of kernel ${name}`;
}

export function argumentError(kernel: Kernel, index: number, status: ErrorName, complaint: string): CLError {
  return new CLError(status, `${nameOfArgument(kernel, index)} ${complaint}`);
}

/** What each kind of parameter takes, and the status for a wrong argument that has the size of a handle. */
const expectations = {
  buffer: { takes: 'memory', noun: 'a buffer', status: 'CL_INVALID_MEM_OBJECT' },
  image: { takes: 'memory', noun: 'an image', status: 'CL_INVALID_MEM_OBJECT' },
  pipe: { takes: 'memory', noun: 'a pipe', status: 'CL_INVALID_MEM_OBJECT' },
  sampler: { takes: 'sampler', noun: 'a sampler', status: 'CL_INVALID_SAMPLER' },
  queue: { takes: 'queue', noun: 'a queue on the device', status: 'CL_INVALID_DEVICE_QUEUE' },
  local: { takes: 'local', noun: 'a size of local memory', status: 'CL_INVALID_ARG_VALUE' },
  value: { takes: 'value', noun: 'a value', status: 'CL_INVALID_ARG_VALUE' },
} as const;

const givenNouns = {
  value: 'a value',
  memory: 'a memory object',
  local: 'a size of local memory',
  sampler: 'a sampler',
  svm: 'an SVM pointer',
  queue: 'a queue',
};

/** @param object The object behind the argument, if any. */
export function validateArgument(
  kernel: Kernel,
  index: number,
  argument: KernelArgument,
  object: CLObject | null,
): void {
  const parameter = kernel.signature.parameters[index]!;
  const fitsPlainly = argument.kind === (parameter.kind === 'buffer' ? 'memory' : parameter.kind);
  if (!fitsPlainly && parameter.kind !== 'unknown') requireKind(kernel, index, parameter.kind, argument);
  if (argument.kind === 'value') requireValueSize(kernel, index, parameter, argument.bytes.length);
  else if (argument.kind === 'local' && argument.size === 0 && !takesEmptyLocals(kernel)) {
    throw argumentError(
      kernel,
      index,
      'CL_INVALID_ARG_SIZE',
      'cannot have 0 bytes of local memory before OpenCL 3.1',
    );
  } else if (argument.kind === 'memory') requireMemory(kernel, index, parameter, object as MemObject | null);
  else if (argument.kind === 'queue' && !(object as Queue).onDevice) {
    throw argumentError(
      kernel,
      index,
      'CL_INVALID_DEVICE_QUEUE',
      'takes a queue on the device, not one on the host',
    );
  }
  if (object && (object as MemObject).context !== kernel.context) {
    throw argumentError(kernel, index, 'CL_INVALID_CONTEXT', 'is given an object of another context');
  }
  if (parameter.kind === 'unknown' || (parameter.kind === 'value' && !parameter.layout)) {
    for (const backend of kernel.backends.values()) backend.checkArgument?.(index, argument);
  }
}

const isFloating = (scalar: string): boolean =>
  scalar === 'float' || scalar === 'double' || scalar === 'half';

/** For a value that was packed as `given`. C converts nothing here, so the kernel would read its bits as another number. */
export function requireNumberClass(kernel: Kernel, index: number, given: ValueLayout): void {
  const parameter = kernel.signature.parameters[index]!;
  const wanted = parameter.kind === 'value' ? parameter.layout : undefined;
  if (wanted?.kind !== 'scalar' || given.kind !== 'scalar' || wanted.name === given.name) return;
  if (wanted.size !== given.size || isFloating(wanted.name) === isFloating(given.name)) return;
  const classOf = (name: string) => (isFloating(name) ? 'a floating-point' : 'an integer');
  const type = wanted.name + (wanted.lanes > 1 ? wanted.lanes : '');
  throw argumentError(
    kernel,
    index,
    'CL_INVALID_ARG_VALUE',
    `has ${classOf(wanted.name)} type, but is given ${classOf(given.name)} one. Give '${type}' or null as the type`,
  );
}

/** `Platform.version` stops at 3.0, which is all that we implement, so the platform's own text decides. */
function takesEmptyLocals({ context }: Kernel): boolean {
  return context.platform.info.PLATFORM_VERSION >= 'OpenCL 3.1';
}

function requireKind(
  kernel: Kernel,
  index: number,
  kind: keyof typeof expectations,
  argument: KernelArgument,
): void {
  const { takes, noun, status } = expectations[kind];
  if (argument.kind === takes || (argument.kind === 'svm' && kind === 'buffer')) return;
  const given = argument.kind === 'memory' && !argument.memory ? 'null' : givenNouns[argument.kind];
  const complaint = `takes ${noun}, but is given ${given}`;
  if (argument.kind === 'svm') throw argumentError(kernel, index, 'CL_INVALID_ARG_VALUE', complaint);
  // C sees only a size and a pointer, and judges the size first.
  const expectedSize = kind === 'value' ? kernel.signature.parameters[index]!.layout?.size : POINTER_SIZE;
  const wrongSize = kind !== 'local' && expectedSize !== undefined && sizeInC(argument) !== expectedSize;
  throw argumentError(kernel, index, wrongSize ? 'CL_INVALID_ARG_SIZE' : status, complaint);
}

function sizeInC(argument: KernelArgument): number {
  if (argument.kind === 'value') return argument.bytes.length;
  return argument.kind === 'local' ? argument.size : POINTER_SIZE;
}

function requireValueSize(kernel: Kernel, index: number, { layout }: KernelParameter, size: number): void {
  if (layout ? size === layout.size : size > 0) return;
  const complaint = `takes ${layout?.size ?? 'some'} bytes, but is given ${size}`;
  throw argumentError(kernel, index, 'CL_INVALID_ARG_SIZE', complaint);
}

function requireMemory(
  kernel: Kernel,
  index: number,
  parameter: KernelParameter,
  memory: MemObject | null,
): void {
  const { kind, access, imageType } = parameter;
  if (kind === 'unknown' || (kind === 'buffer' && !memory)) return;
  if (!memory || kindOfMemory(memory) !== kind) {
    const given = memory ? expectations[kindOfMemory(memory)].noun : 'null';
    throw argumentError(
      kernel,
      index,
      'CL_INVALID_MEM_OBJECT',
      `takes ${expectations[kind].noun}, but is given ${given}`,
    );
  }
  if (kind !== 'image') return;
  if (imageType !== undefined && imageType !== memory.type) {
    throw argumentError(kernel, index, 'CL_INVALID_MEM_OBJECT', `is given a ${memory.noun}`);
  }
  if (access !== 'write_only' && memory.flags & CL.MEM_WRITE_ONLY) {
    throw argumentError(kernel, index, 'CL_INVALID_ARG_VALUE', 'is read, but the image is CL_MEM_WRITE_ONLY');
  }
  if (access !== 'read_only' && memory.flags & CL.MEM_READ_ONLY) {
    throw argumentError(
      kernel,
      index,
      'CL_INVALID_ARG_VALUE',
      'is written, but the image is CL_MEM_READ_ONLY',
    );
  }
}

function kindOfMemory({ type }: MemObject): 'buffer' | 'pipe' | 'image' {
  if (type === CL.MEM_OBJECT_BUFFER) return 'buffer';
  return type === CL.MEM_OBJECT_PIPE ? 'pipe' : 'image';
}
