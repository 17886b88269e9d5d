/** Turns enqueued work back into what a test can compare. */
import type { KernelArgument } from '../../backends/command';
import type { KernelParameter } from '../../compiler/signature';
import { unpackValue } from '../../frontend/kernel-arguments/unpack';
import type { Queue } from '../../objects/command-queue';
import { Kernel } from '../../objects/kernel';
import type { CLObject } from '../../objects/object';
import type { AnyWork } from '../../objects/queue/work';
import type { RecordedLaunch } from './types';

export function launchesOf(queue: Queue, work: AnyWork): RecordedLaunch[] {
  const commands = work.command.kind === 'replay' ? work.command.commands : [work.command];
  const launches = commands.filter((command) => command.kind === 'launch');
  if (launches.length === 0) return [];
  // A command holds only the back end's side of each object.
  const objects = new Map(
    (work.uses as (CLObject & { backend?: unknown })[]).map((object) => [
      object instanceof Kernel ? object.backends.get(queue.device) : object.backend,
      object,
    ]),
  );
  return launches.map(({ kernel, arguments: values, dimensions, global, local, offset }) => {
    const { name, parameters } = (objects.get(kernel) as Kernel).signature;
    const args = parameters.map((parameter, at) => [
      parameter.name || at,
      valueOfArgument(values[at]!, parameter, objects),
    ]);
    return {
      kernel: name,
      queue: queue.handle,
      global: global.slice(0, dimensions),
      local: local?.slice(0, dimensions) ?? null,
      offset: offset.slice(0, dimensions),
      args: Object.fromEntries(args),
    };
  });
}

function valueOfArgument(
  argument: KernelArgument,
  { layout }: KernelParameter,
  objects: ReadonlyMap<unknown, CLObject>,
): unknown {
  switch (argument.kind) {
    case 'value':
      return layout ? unpackValue(layout, argument.bytes) : new Uint8Array(argument.bytes);
    case 'local':
      return { localBytes: argument.size };
    case 'memory':
      return argument.memory && objects.get(argument.memory)!.handle;
    case 'sampler':
      return objects.get(argument.sampler)!.handle;
    case 'queue':
      return objects.get(argument.queue)!.handle;
    case 'svm':
      return { svmOffset: argument.pointer.offset };
  }
}
