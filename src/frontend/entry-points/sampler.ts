import type { SamplerDescription } from '../../backends/backend';
import { Context } from '../../objects/context';
import type { ContextHandle, SamplerHandle } from '../../objects/handle';
import { samplerInfo } from '../../objects/info/memory';
import { type Info, queryInfo } from '../../objects/info/table';
import { Sampler } from '../../objects/sampler';
import { CL } from '../../spec/constants';
import { requireImageSupport, validateSampler } from '../../validation/image';
import { decodeHandle, releaseHandle } from '../decode/handles';
import {
  type Bool,
  decodeBool,
  decodeProperties,
  decodeUint,
  type Nullable,
  propertyListOf,
  type Size,
} from '../decode/values';

const samplerKeys = [CL.SAMPLER_NORMALIZED_COORDS, CL.SAMPLER_ADDRESSING_MODE, CL.SAMPLER_FILTER_MODE];

export function createSampler(
  context: ContextHandle,
  normalizedCoords: Bool,
  addressingMode: number,
  filterMode: number,
): SamplerHandle {
  const owner = decodeHandle(context, Context, 'context');
  const description = {
    normalizedCoords: Boolean(normalizedCoords),
    addressingMode: decodeUint(addressingMode, 'addressingMode'),
    filterMode: decodeUint(filterMode, 'filterMode'),
  };
  return makeSampler(owner, description, []);
}

export function createSamplerWithProperties(
  context: ContextHandle,
  properties?: Nullable<readonly (Size | boolean)[]>,
): SamplerHandle {
  const owner = decodeHandle(context, Context, 'context');
  const given = decodeProperties(properties, samplerKeys, 'CL_INVALID_VALUE');
  const setting = (key: number, missing: number) => (given?.has(key) ? given.get(key) : missing);
  const description = {
    normalizedCoords: decodeBool(
      setting(CL.SAMPLER_NORMALIZED_COORDS, CL.TRUE),
      'CL_SAMPLER_NORMALIZED_COORDS',
    ),
    addressingMode: decodeUint(
      setting(CL.SAMPLER_ADDRESSING_MODE, CL.ADDRESS_CLAMP),
      'CL_SAMPLER_ADDRESSING_MODE',
    ),
    filterMode: decodeUint(setting(CL.SAMPLER_FILTER_MODE, CL.FILTER_NEAREST), 'CL_SAMPLER_FILTER_MODE'),
  };
  return makeSampler(owner, description, propertyListOf(given));
}

function makeSampler(
  context: Context,
  description: SamplerDescription,
  propertyList: number[],
): SamplerHandle {
  validateSampler(description);
  requireImageSupport(context);
  return new Sampler(context, description, propertyList).handle;
}

export function getSamplerInfo(sampler: SamplerHandle, param: number): Info<typeof samplerInfo> {
  const subject = decodeHandle(sampler, Sampler, 'sampler');
  return queryInfo(samplerInfo, subject, decodeUint(param, 'param'), subject.context.platform.version);
}

export function retainSampler(sampler: SamplerHandle): void {
  decodeHandle(sampler, Sampler, 'sampler').retain();
}

export function releaseSampler(sampler: SamplerHandle): void {
  releaseHandle(sampler, Sampler, 'sampler');
}
