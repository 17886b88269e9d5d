/**
 * Keeps damaged binaries from PoCL, which trusts every length in one, hands its bitcode to LLVM, and copies its files
 * into a cache that later builds use. A binary that this process did not get from PoCL is tried in another process first.
 */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLError } from '../../common/error';
import type { NativeDevice } from './device';

/** What the trial prints when it has begun, and when the binary has passed. */
export const TRIAL_STARTED = '[started]';
export const TRIAL_PASSED = '[passed]';

const MAGIC = 'poclbin\0';
const BITCODE_MAGIC = 'BC\xc0\xde';
const SPIRV_MAGIC = '\x03\x02\x23\x07';
const KNOWN_FORMAT = 9;
const FIRST_RECORD = 77;
const MAX_TRUSTED = 1024;
const TRIAL_TIMEOUT_MS = 60_000;

const trusted = new Set<string>();

export function trustPoclBinary(bytes: Uint8Array): void {
  if (trusted.size >= MAX_TRUSTED) trusted.clear();
  trusted.add(digestOf(bytes));
}

/** Throws CL_INVALID_BINARY. */
export function vetPoclBinary(bytes: Uint8Array, device: NativeDevice): void {
  if (trusted.has(digestOf(bytes))) return;
  const binary = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = binary.toString('latin1', 0, MAGIC.length);
  if (![MAGIC, BITCODE_MAGIC, SPIRV_MAGIC].some((magic) => start.startsWith(magic)))
    throw new CLError('CL_INVALID_BINARY', 'The bytes are not a binary of PoCL, LLVM bitcode or SPIR-V.');
  if (start === MAGIC && !recordsFill(binary))
    throw new CLError(
      'CL_INVALID_BINARY',
      'The binary is cut short or damaged: its records do not match its length.',
    );
  if (!survivesTrial(bytes, device))
    throw new CLError(
      'CL_INVALID_BINARY',
      'The binary is damaged or for another device: PoCL failed to load it.',
    );
  trustPoclBinary(bytes);
}

function digestOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('base64');
}

/** After the header come the program's files and then the kernels, each record starting with its size. */
function recordsFill(binary: Buffer): boolean {
  if (binary.length < FIRST_RECORD) return false;
  if (binary.readUInt32LE(16) !== KNOWN_FORMAT) return true;
  const kernels = binary.readUInt32LE(20);
  const files = binary.readUInt32LE(32);
  let at = FIRST_RECORD;
  for (let record = 0; record < files + kernels; record++) {
    if (at + 8 > binary.length) return false;
    // A kernel's size counts its own 8 bytes, and a file's does not.
    const size = Number(binary.readBigUInt64LE(at)) + (record < files ? 8 : 0);
    if (size < 8) return false;
    at += size;
  }
  return at <= binary.length;
}

function survivesTrial(bytes: Uint8Array, device: NativeDevice): boolean {
  let cache: string;
  try {
    cache = mkdtempSync(join(tmpdir(), 'strictcl-'));
  } catch {
    return true;
  }
  const { stdout } = spawnSync(
    process.execPath,
    [join(__dirname, 'pocl-trial.js'), device.info.DEVICE_NAME],
    {
      input: bytes,
      env: { ...process.env, POCL_CACHE_DIR: cache, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1' },
      encoding: 'utf8',
      timeout: TRIAL_TIMEOUT_MS,
    },
  );
  rmSync(cache, { recursive: true, force: true });
  // Where no trial can run, the binary is left to the driver.
  return !stdout?.includes(TRIAL_STARTED) || stdout.includes(TRIAL_PASSED);
}
