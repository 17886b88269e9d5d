/** Keeps damaged binaries from drivers, which may crash on them: one that this thread did not get from the driver is tried in another process. */
import { CLError } from '../../../common/error';
import { sha256 } from '../../../host/digest';
import type { NativeDevice } from '../device';

/** What the trial prints when it has begun, and when the binary has passed. */
export const TRIAL_STARTED = '[started]';
export const TRIAL_PASSED = '[passed]';

const MAX_TRUSTED = 1024;
const TRIAL_TIMEOUT_MS = 60_000;

/** Digests. */
const trusted = new Set<string>();

export function trustBinary(bytes: Uint8Array): void {
  if (trusted.size >= MAX_TRUSTED) trusted.clear();
  trusted.add(sha256(bytes));
}

/** Throws CL_INVALID_BINARY. */
export function vetBinary(bytes: Uint8Array, device: NativeDevice): void {
  const binary = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (trusted.has(sha256(bytes)) || !device.platform.quirks.needsTrial(binary)) return;
  if (!survivesTrial(bytes, device.root)) {
    const reason = `The binary is damaged or for another device: the driver of ${device.info.DEVICE_NAME} failed to load it.`;
    throw new CLError('CL_INVALID_BINARY', reason);
  }
  trustBinary(bytes);
}

/** Where no trial can run, the binary is left to the driver. */
function survivesTrial(bytes: Uint8Array, { platform, info }: NativeDevice): boolean {
  const { runScript, withTemporaryFolder } =
    require('../../../host/subprocess') as typeof import('../../../host/subprocess');
  const output = withTemporaryFolder((cache) =>
    runScript(require.resolve('../trial-process'), {
      args: [platform.info.PLATFORM_NAME, info.DEVICE_NAME, cache],
      input: bytes,
      variables: { POCL_CACHE_DIR: cache },
      timeoutMs: TRIAL_TIMEOUT_MS,
    }),
  );
  return !output?.includes(TRIAL_STARTED) || output.includes(TRIAL_PASSED);
}
