/** Writes real devices down as STRICTCL_PROFILE reads them. docs/validation-only.md describes the format. */
import type { Device } from '../objects/device';
import type { Platform } from '../objects/platform';
import { constantName } from '../spec/constant-names';
import { CL } from '../spec/constants';
import { imageTypes } from '../spec/image-types';

const ACCESSES = [CL.MEM_READ_WRITE, CL.MEM_READ_ONLY, CL.MEM_WRITE_ONLY, CL.MEM_KERNEL_READ_AND_WRITE];

type Name = string | number;

interface FormatEntry {
  readonly channelOrder: Name;
  readonly channelType: Name;
  readonly imageTypes: Name[];
  readonly flags: Name[];
}

/**
 * Uses the back end's answers, to which `null` adds the front end's own again. Only the lists of extensions are those
 * that a program sees, as `null` shows every extension of a profile.
 */
export function profileOf(platforms: readonly Platform[]): string {
  const described = platforms.map(({ backend, info, devices }) => ({
    info: {
      ...backend.info,
      PLATFORM_EXTENSIONS: info.PLATFORM_EXTENSIONS,
      PLATFORM_EXTENSIONS_WITH_VERSION: info.PLATFORM_EXTENSIONS_WITH_VERSION,
    },
    devices: devices.map((device) => ({
      info: {
        ...device.backend.info,
        DEVICE_EXTENSIONS: device.info.DEVICE_EXTENSIONS,
        DEVICE_EXTENSIONS_WITH_VERSION: device.info.DEVICE_EXTENSIONS_WITH_VERSION,
      },
      imageFormats: imageFormatsOf(device),
    })),
  }));
  return JSON.stringify({ platforms: described }, null, 2);
}

/** One entry for each format and set of image types, with the accesses that have it for just those types. */
function imageFormatsOf(device: Device): FormatEntry[] {
  if (!device.info.DEVICE_IMAGE_SUPPORT) return [];
  const entries = new Map<string, FormatEntry>();
  for (const access of ACCESSES) {
    if (access === CL.MEM_KERNEL_READ_AND_WRITE && device.info.DEVICE_MAX_READ_WRITE_IMAGE_ARGS === 0)
      continue;
    for (const entry of formatsWith(access, device)) {
      const key = `${entry.channelOrder} ${entry.channelType} ${entry.imageTypes}`;
      if (!entries.has(key)) entries.set(key, entry);
      entries.get(key)!.flags.push(nameOf(access, /^MEM_.*(_WRITE|_ONLY)$/));
    }
  }
  return [...entries.values()];
}

function formatsWith(access: number, device: Device): Iterable<FormatEntry> {
  const entries = new Map<string, FormatEntry>();
  for (const type of imageTypes.keys()) {
    for (const format of device.imageFormats(access, type)) {
      const [channelOrder, channelType] = [nameOf(format.channelOrder), nameOf(format.channelType)];
      const key = `${channelOrder} ${channelType}`;
      if (!entries.has(key)) entries.set(key, { channelOrder, channelType, imageTypes: [], flags: [] });
      entries.get(key)!.imageTypes.push(nameOf(type));
    }
  }
  return entries.values();
}

/** A vendor's own constant stays a number. */
function nameOf(value: number, group?: RegExp): Name {
  return constantName(value, group)?.slice('CL_'.length) ?? value;
}
