/** `strictcl/node-3d`: the API of @node-3d/opencl, grown to OpenCL 3.0. */
import { Handle } from '../../objects/handle';
import type { ChannelFormat } from '../decode/memory';
import * as entryPoints from '../entry-points';
import type { DropInCalls } from '../node-opencl/api-types';
import { bindingConstants } from '../node-opencl/constants';
import { dropInCalls } from '../node-opencl/dialect';
import * as adapters from './adapters';
import { node3dDialect, type ReturningZero } from './dialect';
import { quickStart } from './quick-start';
import type { TWrapperConstructor } from './types';

const implementations = { ...entryPoints, ...adapters, quickStart };

type Implementations = typeof implementations;
type Encoding<Status> = { status: Status; ulong: number; imageFormat: ChannelFormat };
type Queries = Extract<keyof Implementations, `get${string}Info`>;

/** Entry points already return undefined for a status, so most keep their own types. */
type Calls = Omit<Implementations, Queries | ReturningZero> &
  DropInCalls<Pick<Implementations, Queries | ReturningZero>, Encoding<0>>;

// A spread would make the compiler write out each call's type, which it gets wrong in the declaration file.
export = Object.assign(
  {},
  bindingConstants,
  dropInCalls(implementations, node3dDialect) as unknown as Calls,
  {
    size_LONG: 4 as const,
    Wrapper: Handle as TWrapperConstructor,
  },
);
