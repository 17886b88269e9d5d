/** Keeps damaged binaries from drivers, which may crash on them: one that this thread did not get from the driver is tried in another process. */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLError } from '../../../common/error';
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
  trusted.add(digestOf(bytes));
}

/** Throws CL_INVALID_BINARY. */
export function vetBinary(bytes: Uint8Array, device: NativeDevice): void {
  const binary = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (trusted.has(digestOf(bytes)) || !device.platform.quirks.needsTrial(binary)) return;
  if (!survivesTrial(bytes, device.root)) {
    const reason = `The binary is damaged or for another device: the driver of ${device.info.DEVICE_NAME} failed to load it.`;
    throw new CLError('CL_INVALID_BINARY', reason);
  }
  trustBinary(bytes);
}

function digestOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('base64');
}

/** Where no trial can run, the binary is left to the driver. */
function survivesTrial(bytes: Uint8Array, { platform, info }: NativeDevice): boolean {
  let cache: string;
  try {
    cache = mkdtempSync(join(tmpdir(), 'strictcl-'));
  } catch {
    return true;
  }
  const script = join(__dirname, 'trial-process.js');
  const { stdout } = spawnSync(
    process.execPath,
    [script, platform.info.PLATFORM_NAME, info.DEVICE_NAME, cache],
    {
      input: bytes,
      env: { ...process.env, POCL_CACHE_DIR: cache, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1' },
      encoding: 'utf8',
      timeout: TRIAL_TIMEOUT_MS,
    },
  );
  rmSync(cache, { recursive: true, force: true });
  return !stdout?.includes(TRIAL_STARTED) || stdout.includes(TRIAL_PASSED);
}
