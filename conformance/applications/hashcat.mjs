import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';

const WORD = 'owl';

/** hashcat's number for each of Node's hashes. SHA-512 is the one with 64-bit words. */
const MODES = { md5: 0, sha1: 100, sha256: 1400, sha512: 1700 };

async function checkMode({ run, device }, algorithm) {
  const digest = createHash(algorithm).update(WORD).digest('hex');
  const { output } = await run([
    ...['hashcat', '--hash-type', `${MODES[algorithm]}`, '--attack-mode', '3', '--optimized-kernel-enable'],
    ...['--opencl-device-types', '1,2', '--backend-ignore-cuda', '--backend-ignore-hip'],
    ...['--workload-profile', '1', '--potfile-disable', digest, '?l?l?l'],
  ]);
  assert.ok(output.includes(`Device #1: ${device.DEVICE_NAME}`), 'It ran on another device.');
  assert.ok(
    output.includes('Finished self-test') && !/self-test failed/i.test(output),
    'The self-test failed.',
  );
  assert.ok(output.includes(`${digest}:${WORD}`), 'The word was not found.');
}

export const hashcat = {
  name: 'hashcat',
  title: 'hashcat',
  packages: ['hashcat'],
  checked: 'Its self-test, and finding a three-letter word from its MD5, SHA-1, SHA-256 and SHA-512',
  checks: (workspace) =>
    Object.fromEntries(Object.keys(MODES).map((name) => [name, () => checkMode(workspace, name)])),
};
