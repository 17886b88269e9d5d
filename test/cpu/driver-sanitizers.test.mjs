// The driver draws no report from the sanitizers of a correct program.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { command } from '../../harness/c-programs.mjs';
import { cProgram } from '../support/driver.mjs';

const source = new URL('../device/driver-semantics.c', import.meta.url);
const [address, thread] = ['address', 'thread'].map((kind) => cProgram(source, [`-fsanitize=${kind}`]));

test.skipIf(address.skip).each(['binaries', 'rectangles', 'command_buffers'])(
  'AddressSanitizer on %s',
  (name) => {
    expect(address.run(name, { ASAN_OPTIONS: 'detect_leaks=0' })).toMatchObject({ status: 0, stderr: '' });
  },
);

// ThreadSanitizer needs fixed addresses on recent kernels, and some containers forbid those.
const canFixAddresses = spawnSync('setarch', ['-R', 'true']).status === 0;

test.skipIf(thread.skip || !canFixAddresses).each(['callbacks', 'many_threads'])(
  'ThreadSanitizer on %s',
  (name) => {
    const words = [command, 'run', 'setarch', '-R', thread.program, name];
    expect(spawnSync(process.execPath, words, { encoding: 'utf8' })).toMatchObject({ status: 0, stderr: '' });
  },
);
