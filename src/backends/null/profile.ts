/** Reads a device profile. docs/validation-only.md describes the format. */
import { CL } from '../../spec/constants';
import {
  type DeviceInfo,
  deviceQueries,
  type PlatformInfo,
  platformQueries,
} from '../../spec/device-queries';
import { channelOrders, channelTypes, isImageFormat } from '../../spec/image-formats';
import type { ImageFormat } from '../backend';
import { translatedImageFormats } from '../translating/images';
import { MAX_GLOBAL_ID } from '../translating/launch-sizes';
import { readSourceFile } from '../translating/source-file';
import { completeDeviceInfo, completePlatformInfo } from './profile-defaults';
import { asInfo, asList, asNumber, asRecord, asString, ProfileError } from './profile-values';

export interface ProfileFormat extends ImageFormat {
  /** The CL_MEM_OBJECT_* types and CL_MEM_* access flags that have the format; null for all. */
  readonly imageTypes?: readonly number[] | null;
  readonly flags?: readonly number[] | null;
}

export interface DeviceProfile {
  readonly info: DeviceInfo;
  readonly imageFormats: readonly ProfileFormat[];
  /** OpenCL C that gives the built-in kernels their parameters. */
  readonly builtInSource: string;
  /** Infinity unless the profile states the size of global memory. */
  readonly memoryLimit: number;
  /** That of `cpu`, unless the profile states its address bits. */
  readonly maxGlobalId?: number;
  /** If the profile states a number of sub-groups: the least size that divides the largest work-group into no more. */
  readonly subGroupSize: number | null;
}

export interface PlatformProfile {
  readonly info: PlatformInfo;
  readonly devices: readonly DeviceProfile[];
}

/** @param source A file's path, or else the name of a profile in profiles/. */
export function readProfile(source: string, origin = 'STRICTCL_PROFILE'): PlatformProfile[] {
  try {
    return parseProfile(JSON.parse(readSourceFile(source) ?? shippedProfile(source)));
  } catch (error) {
    const cause =
      error instanceof SyntaxError ? `it is not JSON: ${error.message}` : (error as Error).message;
    throw new Error(`${origin} names ${source}, but ${cause}`);
  }
}

function shippedProfile(name: string): string {
  const { profileFiles } = require('./embedded') as typeof import('./embedded');
  const text = profileFiles[`${name}.json`];
  if (text !== undefined) return text;
  const names = Object.keys(profileFiles).map((file) => file.slice(0, -'.json'.length));
  throw new Error(`there is no such plain file, and the shipped profiles are ${names.join(', ')}`);
}

export function parseProfile(json: unknown): PlatformProfile[] {
  const { platforms, ...platform } = asRecord(json, 'the profile', ['platforms', 'info', 'devices']);
  if (platforms === undefined) return [parsePlatform(platform, '')];
  asRecord(json, 'a profile with "platforms"', ['platforms']);
  return nonEmpty(platforms, 'platforms', (item, path) =>
    parsePlatform(asRecord(item, path, ['info', 'devices']), `${path}.`),
  );
}

function nonEmpty<Item>(json: unknown, path: string, parse: (item: unknown, path: string) => Item): Item[] {
  const items = asList(json, path, parse);
  if (items.length === 0) throw new ProfileError(path, 'is empty');
  return items;
}

function parsePlatform(json: Record<string, unknown>, prefix: string): PlatformProfile {
  const devices = nonEmpty(json.devices, `${prefix}devices`, parseDevice);
  const given = asInfo(json.info ?? {}, `${prefix}info`, platformQueries);
  const deviceInfos = devices.map(({ info }) => info);
  return { info: completePlatformInfo(given, deviceInfos, `${prefix}info`), devices };
}

function parseDevice(json: unknown, path: string): DeviceProfile {
  const device = asRecord(json, path, ['info', 'imageFormats', 'builtInSource']);
  const given = asInfo(device.info ?? {}, `${path}.info`, deviceQueries);
  const info = completeDeviceInfo(given, `${path}.info`);
  const formats =
    device.imageFormats === undefined
      ? translatedImageFormats
      : asList(device.imageFormats, `${path}.imageFormats`, parseFormat).filter(isImageFormat);
  return {
    info,
    imageFormats: info.DEVICE_IMAGE_SUPPORT ? formats : [],
    builtInSource: asString(device.builtInSource ?? '', `${path}.builtInSource`),
    memoryLimit: given.DEVICE_GLOBAL_MEM_SIZE ?? Infinity,
    maxGlobalId: given.DEVICE_ADDRESS_BITS ? undefined : MAX_GLOBAL_ID,
    subGroupSize: given.DEVICE_MAX_NUM_SUB_GROUPS
      ? Math.ceil(info.DEVICE_MAX_WORK_GROUP_SIZE / given.DEVICE_MAX_NUM_SUB_GROUPS)
      : null,
  };
}

function parseFormat(json: unknown, path: string): ProfileFormat {
  const format = asRecord(json, path, ['channelOrder', 'channelType', 'imageTypes', 'flags']);
  const numbers = (key: string): number[] | null =>
    format[key] === undefined ? null : asList(format[key], `${path}.${key}`, asNumber);
  const member = (key: string, table: ReadonlyMap<number, unknown>, example: string): number => {
    const value = asNumber(format[key], `${path}.${key}`);
    if (table.has(value) || !Object.values<number>(CL).includes(value)) return value;
    throw new ProfileError(
      `${path}.${key}`,
      `is ${JSON.stringify(format[key])}, not a value such as "${example}"`,
    );
  };
  return {
    channelOrder: member('channelOrder', channelOrders, 'RGBA'),
    channelType: member('channelType', channelTypes, 'FLOAT'),
    imageTypes: numbers('imageTypes'),
    flags: numbers('flags'),
  };
}
