/** Writes real devices down as STRICTCL_PROFILE reads them. docs/validation-only.md describes the format. */
import type { BackendDevice, BackendPlatform, ImageFormat } from '../backends/backend';
import { constantName } from '../spec/constant-names';
import { CL } from '../spec/constants';

const IMAGE_TYPES = [
  'MEM_OBJECT_IMAGE1D',
  'MEM_OBJECT_IMAGE1D_BUFFER',
  'MEM_OBJECT_IMAGE1D_ARRAY',
  'MEM_OBJECT_IMAGE2D',
  'MEM_OBJECT_IMAGE2D_ARRAY',
  'MEM_OBJECT_IMAGE3D',
] as const;
const ACCESSES = ['MEM_READ_WRITE', 'MEM_READ_ONLY', 'MEM_WRITE_ONLY', 'MEM_KERNEL_READ_AND_WRITE'] as const;

export function profileOf(platforms: readonly BackendPlatform[]): string {
  const described = platforms.map((platform) => ({
    info: platform.info,
    devices: platform.devices.map((device) => ({
      info: device.info,
      imageFormats: device.info.DEVICE_IMAGE_SUPPORT ? imageFormatsOf(platform, device) : [],
    })),
  }));
  return JSON.stringify({ platforms: described }, null, 2);
}

/** One entry for each format and set of image types, with the accesses that have it for just those types. */
function imageFormatsOf(platform: BackendPlatform, device: BackendDevice): object[] {
  const entries = new Map<string, { flags: string[] }>();
  const context = platform.createContext([device]);
  for (const access of ACCESSES) {
    if (access === 'MEM_KERNEL_READ_AND_WRITE' && device.info.DEVICE_MAX_READ_WRITE_IMAGE_ARGS === 0)
      continue;
    const uses = new Map<string, { imageTypes: string[] }>();
    for (const type of IMAGE_TYPES) {
      for (const format of context.imageFormats(CL[access], CL[type]))
        entryFor(uses, named(format), { imageTypes: [] }).imageTypes.push(type);
    }
    for (const use of uses.values()) entryFor(entries, use, { flags: [] }).flags.push(access);
  }
  context.release();
  return [...entries.values()];
}

function entryFor<Rest extends object>(
  entries: Map<string, Rest>,
  fields: object,
  rest: NoInfer<Rest>,
): Rest {
  const key = JSON.stringify(fields);
  if (!entries.has(key)) entries.set(key, { ...fields, ...rest });
  return entries.get(key)!;
}

function named({ channelOrder, channelType }: ImageFormat): object {
  const nameOf = (value: number) => constantName(value)?.slice('CL_'.length) ?? value;
  return { channelOrder: nameOf(channelOrder), channelType: nameOf(channelType) };
}
