import { createContext } from '../../frontend/entry-points';
import type { ContextHandle, DeviceHandle, PlatformHandle } from '../../objects/handle';
import { allPlatforms } from '../../objects/platform';
import { CL } from '../../spec/constants';

interface Candidate {
  readonly platform: PlatformHandle;
  readonly device: DeviceHandle;
  readonly name: string;
  /** The platform's. */
  readonly version: string;
  readonly type: number;
  readonly label: string;
}

export interface QuickStart extends Candidate {
  readonly context: ContextHandle;
}

/** By the list of platforms, which a sandbox may replace. */
const starts = new WeakMap<object, QuickStart>();

/** A context on the first GPU, or else on the first device. Every call gives the same one. */
export function quickStart(logDevices?: boolean): QuickStart {
  const devices = candidates();
  const best = devices.find(({ type }) => type & CL.DEVICE_TYPE_GPU) ?? devices[0]!;
  const platforms = allPlatforms();
  if (!starts.has(platforms))
    starts.set(platforms, {
      ...best,
      context: createContext([CL.CONTEXT_PLATFORM, best.platform], [best.device]),
    });
  if (logDevices) {
    for (const candidate of devices)
      console.info(`${candidate === best ? 'Using' : 'Found'} ${candidate.label}`);
  }
  return starts.get(platforms)!;
}

function candidates(): Candidate[] {
  return allPlatforms().flatMap((platform) =>
    platform.devices.map((device) => {
      const { DEVICE_NAME: name, DEVICE_TYPE: type } = device.info;
      const version = platform.backend.info.PLATFORM_VERSION;
      const label = `${type & CL.DEVICE_TYPE_GPU ? 'GPU ' : ''}${version} ${name}`;
      return { platform: platform.handle, device: device.handle, name, version, type, label };
    }),
  );
}
