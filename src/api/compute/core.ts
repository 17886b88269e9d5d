/** The validated entry points, in this API's convention. Whatever reaches a back end goes through them. */

import { decodeHandle } from '../../frontend/decode/handles';
import * as entryPoints from '../../frontend/entry-points';
import { publicCalls } from '../../frontend/public-call';
import { type Handle, objectOfHandle } from '../../objects/handle';
import type { CLObject, ObjectClass } from '../../objects/object';
import { ComputeError, withComputeErrors } from './errors';

export const cl = publicCalls(entryPoints, {
  language: 'js',
  result: (value) => value,
  refusal(error, entryPoint) {
    throw new ComputeError(error, entryPoint);
  },
}) as unknown as typeof entryPoints;

/** The object behind a handle that a user gave. */
export function decodeObject<T extends CLObject>(value: unknown, type: ObjectClass<T>, name: string): T {
  return withComputeErrors(() => decodeHandle(value, type, name));
}

export function isHandle(value: unknown): value is Handle {
  return objectOfHandle(value) !== undefined;
}
