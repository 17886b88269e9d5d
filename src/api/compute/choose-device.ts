import type { Device } from '../../objects/device';
import { findAmongAllowed } from '../../objects/platform';
import { CL } from '../../spec/constants';
import { refusal, withComputeErrors } from './errors';
import { parseRequirements } from './requirements';

/** The best device that meets the requirements, of the first back end that has one. */
export function chooseDevice(requires: unknown): Device {
  const lacksOf = parseRequirements(requires);
  const reasons: string[] = [];
  const chosen = withComputeErrors(() =>
    findAmongAllowed(reasons, (platforms) => {
      const devices = platforms.flatMap((platform) => platform.devicesOfType(CL.DEVICE_TYPE_ALL));
      for (const device of devices.sort((a, b) => rankOf(a) - rankOf(b))) {
        const { DEVICE_NAME, DEVICE_AVAILABLE } = device.info;
        const lacks = lacksOf(device);
        if (DEVICE_AVAILABLE && lacks.length === 0) return device;
        const problem = DEVICE_AVAILABLE ? `lacks ${lacks.join(', ')}` : 'is not available';
        reasons.push(`${DEVICE_NAME}, on the ${device.platform.backend.backend} back end, ${problem}`);
      }
      return undefined;
    }),
  );
  if (chosen) return chosen;
  const lines = reasons.map((reason) => `  ${reason.replaceAll('\n', '\n    ')}\n`);
  throw refusal(`no device meets the requirements:\n${lines.join('')}`, 'CL_DEVICE_NOT_FOUND');
}

/** A GPU with memory of its own, one that shares the host's, an accelerator, and then the rest. */
function rankOf({ info }: Device): number {
  if (info.DEVICE_TYPE & CL.DEVICE_TYPE_GPU) return info.DEVICE_HOST_UNIFIED_MEMORY ? 1 : 0;
  return info.DEVICE_TYPE & CL.DEVICE_TYPE_ACCELERATOR ? 2 : 3;
}
