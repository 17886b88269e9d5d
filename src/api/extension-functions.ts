/** `clGetExtensionFunctionAddress` and its `ForPlatform` form. Each API gives its own functions, under their C names. */

import { decodeHandle } from '../frontend/decode/handles';
import { decodeString } from '../frontend/decode/values';
import type { AnyFunction } from '../frontend/public-call';
import type { PlatformHandle } from '../objects/handle';
import { allPlatforms, Platform } from '../objects/platform';

/** The functions of extensions that later joined the core, with the same parameters and without the suffix. */
const extensionsOfPromoted = new Map([
  ['clCreateCommandQueueWithPropertiesKHR', ['cl_khr_create_command_queue']],
  ['clCreateProgramWithILKHR', ['cl_khr_il_program']],
  ['clGetKernelSubGroupInfoKHR', ['cl_khr_subgroups', 'cl_intel_required_subgroup_size']],
]);

/** The functions of command buffers are always found, and so have their own types. */
type Found<Functions, Name> = Name extends keyof Functions & `${string}KHR`
  ? Functions[Name]
  : AnyFunction | null;

/** @template Functions An API's functions, by their names in C. */
export interface ExtensionLookups<Functions> {
  getExtensionFunctionAddress<Name extends string>(name: Name): Found<Functions, Name>;
  getExtensionFunctionAddressForPlatform<Name extends string>(
    platform: PlatformHandle,
    name: Name,
  ): Found<Functions, Name>;
}

/** @param functionNamed Finds one of the API's functions by its name in C. */
export function extensionLookups(functionNamed: (name: string) => AnyFunction | undefined) {
  const find = (name: unknown, platforms: () => readonly Platform[]): AnyFunction | null => {
    const wanted = decodeString(name, 'name');
    const extensions = extensionsOfPromoted.get(wanted);
    if (extensions?.some((extension) => platforms().some((platform) => offers(platform, extension))))
      return functionNamed(wanted.replace(/KHR$/, '')) ?? null;
    // As in C, a core function cannot be looked up.
    return wanted.endsWith('KHR') ? (functionNamed(wanted) ?? null) : null;
  };
  return {
    getExtensionFunctionAddress: (name: unknown) => find(name, allPlatforms),
    getExtensionFunctionAddressForPlatform(platform: unknown, name: unknown) {
      const owner = decodeHandle(platform, Platform, 'platform');
      return find(name, () => [owner]);
    },
  };
}

function offers(platform: Platform, extension: string): boolean {
  return platform.devices.some((device) => device.hasExtension(extension));
}
