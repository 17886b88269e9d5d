// The device that a suite's child process runs on.
import cl from 'strictcl';

export const [platform] = cl.getPlatformIDs();
export const [device] = cl.getDeviceIDs(platform);
export const deviceInfo = (name) => cl.getDeviceInfo(device, cl[`DEVICE_${name}`]);
export const platformInfo = (name) => cl.getPlatformInfo(platform, cl[`PLATFORM_${name}`]);
export const deviceName = `${deviceInfo('NAME')} (${platformInfo('NAME')})`;

/** Calls `work(own)`, then releases each object that went through `own(kind, handle)`. */
export function withObjects(work) {
  const releases = [];
  try {
    return work((kind, handle) => {
      releases.unshift(() => cl[`release${kind}`](handle));
      return handle;
    });
  } finally {
    for (const release of releases) release();
  }
}

/** What OpenCL refused, with the errors from the build log. Any other exception is thrown on. */
export function describeRefusal(error) {
  if (!error.codeName) throw error;
  if (!error.log) return `${error.codeName}: ${error.reason}`;
  const lines = error.log.split('\n');
  const first = Math.max(
    0,
    lines.findIndex((line) => line.includes('error')),
  );
  return `${error.codeName}\n${lines
    .slice(first, first + 6)
    .join('\n')
    .trimEnd()}`;
}
