/** The steps of a kernel's launch. */
import { type CoreArgument, coreArgument } from './arguments';
import { mismatch } from './checks';
import { cl } from './core';
import { refusal } from './errors';
import { Parameter } from './parameter';
import type { Plan } from './plan';
import { KernelCall } from './program';
import { type LaunchRange, splitRange } from './range';
import type { Step } from './step';

export function launchSteps(plan: Plan, range: LaunchRange, call: KernelCall): Step[] {
  requireCall(plan, call);
  const { info, args } = call;
  const kernel = info.object.handle;
  const values = info.parameters.map((parameter, index): CoreArgument => {
    const arg = args[index];
    return arg instanceof Parameter ? arg.argumentFor(plan, parameter) : coreArgument(plan, parameter, arg);
  });
  const bind = () => {
    for (const [index, { type, value }] of values.entries()) cl.setKernelArg(kernel, index, type, value);
  };
  return splitRange(range, info, plan.contextState.device).map(({ global, local, offset }) => {
    const launch = [kernel, global.length, offset, global, local] as const;
    // Before OpenCL 2.1, an empty range is an error.
    const isEmpty = global.includes(0);
    return {
      run(run) {
        bind();
        if (isEmpty) run.mark();
        else run.follow(cl.enqueueNDRangeKernel(run.queue.handle, ...launch, run.waitList, true));
      },
      async warmUp(queue, options) {
        bind();
        if (!isEmpty) await cl.warmUpAsync(queue, ...launch, options);
      },
      record(commandBuffer) {
        bind();
        if (isEmpty) return;
        const { mutableCommand } = cl.commandNDRangeKernelKHR(
          commandBuffer,
          null,
          null,
          ...launch,
          null,
          true,
        );
        for (const [index, arg] of args.entries()) {
          if (arg instanceof Parameter) arg.attach(commandBuffer, mutableCommand, info, index);
        }
      },
    };
  });
}

function requireCall({ contextState }: Plan, call: KernelCall): void {
  if (!(call instanceof KernelCall))
    throw mismatch('call', 'a kernel with its arguments, such as add(a, b)', call);
  const { name, object } = call.info;
  const { parameters } = object.signature;
  if (object.referenceCount === 0)
    throw refusal(`the program of ${name} has been disposed`, 'CL_INVALID_KERNEL');
  if (object.context !== contextState.context)
    throw refusal(`${name} belongs to another context`, 'CL_INVALID_CONTEXT');
  if (call.args.length === parameters.length) return;
  const declared = parameters.map((parameter) => `${parameter.typeName} ${parameter.name}`).join(', ');
  throw refusal(
    `${name}(${declared}) takes ${parameters.length} arguments, but is given ${call.args.length}`,
    'CL_INVALID_KERNEL_ARGS',
  );
}
