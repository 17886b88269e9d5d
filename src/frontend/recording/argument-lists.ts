/** The `args` of an update's configs. Many launches often get one list, which is then decoded and checked once. */
import type { KernelArgument, Launch } from '../../backends/command';
import type { Bindings, Kernel } from '../../objects/kernel';
import { decodeRecord } from '../decode/values';

export interface ArgumentList {
  readonly kernel: Kernel;
  /** Only the arguments that the list names are set. */
  readonly given: Bindings;
}

export class ArgumentLists {
  private readonly decoded = new Map<readonly unknown[], ArgumentList>();

  constructor(private readonly setArgument: (kernel: Kernel, struct: never) => void) {}

  decode(kernel: Kernel, structs: readonly unknown[]): ArgumentList {
    const known = this.decoded.get(structs);
    if (known?.kernel === kernel) return known;
    const given = kernel.withBindings(kernel.unset, () => {
      for (let at = 0; at < structs.length; at++)
        this.setArgument(kernel, decodeRecord(structs[at], 'an item of args') as never);
      return kernel.takeBindings();
    });
    const list = { kernel, given };
    this.decoded.set(structs, list);
    return list;
  }
}

function overlaid<Earlier extends KernelArgument | undefined>(
  earlier: readonly Earlier[],
  { given }: ArgumentList,
): (Earlier | KernelArgument)[] {
  const values: (Earlier | KernelArgument)[] = earlier.slice();
  for (let at = 0; at < given.arguments.length; at++) values[at] = given.arguments[at] ?? earlier[at]!;
  return values;
}

/** The result shares `objects` with the earlier bindings exactly if values have replaced values. */
export function withArguments(earlier: Bindings, list: ArgumentList): Bindings {
  const { given } = list;
  let { objects } = earlier;
  for (let at = 0; at < given.arguments.length; at++) {
    const argument = given.arguments[at];
    if (!argument || (argument.kind === 'value' && earlier.arguments[at]?.kind === 'value')) continue;
    if (objects === earlier.objects) objects = objects.slice();
    objects[at] = given.objects[at]!;
  }
  return { arguments: overlaid(earlier.arguments, list), objects, indirectSvm: earlier.indirectSvm };
}

/** Written out, as V8 is slow to spread. */
export function launchWith(launch: Launch, list: ArgumentList): Launch {
  const { kernel, indirectSvm, dimensions, offset, global, local } = launch;
  const values = overlaid(launch.arguments, list);
  return { kind: 'launch', kernel, arguments: values, indirectSvm, dimensions, offset, global, local };
}
