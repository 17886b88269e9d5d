/** The arguments that C spells differently from the entry points. */
import type { ChannelFormat, ImageDescriptor } from '../../frontend/decode/memory';
import { isNull, type Nullable, type Size } from '../../frontend/decode/values';
import type { Parameter } from '../../frontend/prototypes';
import { counted, firstItems, type Numbers, plainList } from './pointers';
import { type cl_image_desc, type cl_image_format, descriptorOf, formatOf } from './structs';

export type Untyped<Result> = (...args: unknown[]) => Result;

type InC<Arg> = readonly number[] extends Arg
  ? Arg | Numbers
  : [Arg] extends [ChannelFormat]
    ? cl_image_format
    : [Arg] extends [ImageDescriptor]
      ? cl_image_desc
      : Arg;

/** The types that `converting` takes in place of an entry point's. */
export type CArguments<Args extends unknown[]> = { [At in keyof Args]: InC<Args[At]> };

/** Converts origins, regions, property lists and structs, wherever the declared parameters have them. */
export function converting<Result>(
  entryPoint: (...args: never) => Result,
  parameters: readonly Parameter[],
): Untyped<Result> {
  const call = entryPoint as Untyped<Result>;
  const conversions = parameters.flatMap((parameter, at) => {
    const convert = conversionOf(parameter);
    return convert ? [{ at, convert }] : [];
  });
  if (conversions.length === 0) return call;
  return (...args) => {
    for (const { at, convert } of conversions) args[at] = convert(args[at] as never);
    return call(...args);
  };
}

function conversionOf({ type, length, out }: Parameter): ((value: never) => unknown) | null {
  if (out) return null;
  if (length === 3) return triple;
  if (length === 'terminated') return plainList;
  if (type === 'cl_image_format') return formatOf;
  return type === 'cl_image_desc' ? descriptorOf : null;
}

/** An origin or a region, which in C has three items. NULL is left for the entry point to refuse. */
function triple(list: Numbers): readonly Size[] {
  return isNull(list) ? list : firstItems<Size>(3, list, 'an origin or region');
}

/** For an entry point whose second parameter is a list, which in C has its count before it. */
export function withCount<First, Item, Rest extends unknown[], Result>(
  entryPoint: (first: First, list: Item[], ...rest: Rest) => Result,
  name: string,
): (first: First, count: Size, list: Nullable<readonly Item[]>, ...rest: Rest) => Result {
  return (first, count, list, ...rest) => entryPoint(first, counted(count, list, name), ...rest);
}
