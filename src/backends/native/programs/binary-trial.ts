/**
 * Keeps damaged binaries from drivers, which may crash on them. A binary that this thread did not get from the driver
 * is first tried in another process, which runs ../trial-process.ts.
 */
import { CLError } from '../../../common/error';
import { sha256 } from '../../../host/digest';
import { script as trialScript } from '../trial-process.script';
import type { ProgramContext, ProgramDevice } from './program-context';

/** What the trial prints when it has begun, and when the binary has passed. */
export const TRIAL_STARTED = '[started]';
export const TRIAL_PASSED = '[passed]';

const MAX_TRUSTED = 1024;
const TRIAL_TIMEOUT_MS = 60_000;

/** The binaries that came from a driver, or have passed a trial. */
export class TrustedBinaries {
  private readonly digests = new Set<string>();

  add(bytes: Uint8Array): void {
    if (this.digests.size >= MAX_TRUSTED) this.digests.clear();
    this.digests.add(sha256(bytes));
  }

  has(bytes: Uint8Array): boolean {
    return this.digests.has(sha256(bytes));
  }
}

/** Throws CL_INVALID_BINARY. */
export function vetBinary(bytes: Uint8Array, context: ProgramContext, device: ProgramDevice): void {
  const { trustedBinaries } = context.thread;
  const binary = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (trustedBinaries.has(bytes) || !context.quirks.needsTrial(binary)) return;
  if (!survivesTrial(bytes, context.platform.info.PLATFORM_NAME, device.root.info.DEVICE_NAME)) {
    const reason = `The binary is damaged or for another device: the driver of ${device.info.DEVICE_NAME} failed to load it.`;
    throw new CLError('CL_INVALID_BINARY', reason);
  }
  trustedBinaries.add(bytes);
}

/** Where no trial can run, the binary is left to the driver. */
function survivesTrial(bytes: Uint8Array, platformName: string, deviceName: string): boolean {
  const { runScript, withTemporaryFolder } =
    require('../../../host/subprocess') as typeof import('../../../host/subprocess');
  const output = withTemporaryFolder((cache) =>
    runScript(trialScript, {
      args: [platformName, deviceName, cache],
      input: bytes,
      variables: { POCL_CACHE_DIR: cache },
      timeoutMs: TRIAL_TIMEOUT_MS,
    }),
  );
  return !output?.includes(TRIAL_STARTED) || output.includes(TRIAL_PASSED);
}
