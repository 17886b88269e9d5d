/** Gives a stored dispatch new values of its arguments, which spares an updated launch its planning and encoding. */
import { holdsFor } from '../../../compiler/size-bound';
import type { Launch } from '../../command';
import { sizesOf } from '../../translating/launch-sizes';
import type { LaunchPlan } from './encoder';
import { writeArgument } from './parameters';
import type { Variant } from './variant';

/** @param end Where the dispatch's record, and so its parameters, end among the bytes. */
export function amendDispatch(plan: LaunchPlan, launch: Launch, records: Uint8Array, end: number): boolean {
  const variant = plan.variants[0]!;
  if (plan.variants.length > 1 || variant.proof || !differsInParameters(plan.launch, launch, variant))
    return false;
  if (!holdsFor(variant.sizeBound, sizesOf(launch, plan.range.enqueuedLocalSize))) return false;
  const { fields, size } = variant.parameters;
  for (const { offset, source } of fields)
    if (source.kind === 'argument') writeArgument(records, end - size + offset, source, launch.arguments);
  return true;
}

/** Whether they differ only in values that the shader reads as it runs. */
function differsInParameters(old: Launch, launch: Launch, { parameters, order }: Variant): boolean {
  if (old.global !== launch.global || old.local !== launch.local || old.offset !== launch.offset)
    return false;
  for (let index = 0; index < old.arguments.length; index++) {
    if (old.arguments[index] === launch.arguments[index]) continue;
    const isRead = parameters.fields.some(
      ({ source }) => source.kind === 'argument' && source.index === index,
    );
    if (!isRead || order.variant.tuning?.values[index] || launch.arguments[index]!.kind !== 'value')
      return false;
  }
  return true;
}
