// Which back end and which adapter a process gets.
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { openRig } from '../../harness/rig.mjs';
import { runRigScript } from '../support/rig-process.mjs';

describe('STRICTCL_ADAPTER', () => {
  const name = openRig().info(cl.DEVICE_NAME);
  const printName = 'console.log(openRig().info(cl.DEVICE_NAME));';

  test('takes a part of the name in any case', () => {
    const { stdout, stderr } = runRigScript(printName, { STRICTCL_ADAPTER: name.slice(1, 8).toUpperCase() });
    expect(stdout, stderr).toBe(`${name}\n`);
  });

  test('lists the adapters when none matches', () => {
    const { status, stderr } = runRigScript(printName, { STRICTCL_ADAPTER: 'abacus' });
    expect(status).toBe(1);
    expect(stderr).toMatch(
      new RegExp(`STRICTCL_ADAPTER is "abacus".*There are: .*${name.split(' ')[0]}`, 'i'),
    );
  });
});

test.runIf(process.platform === 'linux')('without an adapter, the error says what to install', () => {
  const nowhere = { VK_DRIVER_FILES: '/nonexistent.json', VK_ICD_FILENAMES: '/nonexistent.json' };
  const { status, stderr } = runRigScript('openRig();', nowhere);
  expect(status).toBe(1);
  expect(stderr).toMatch(/found no adapter.*SwiftShader/);
});

test('a variable for checks warns if the default back end ignores it', () => {
  const STRICTCL_ADAPTER = openRig().info(cl.DEVICE_NAME).split(' ')[0];
  const { stderr } = runRigScript('openRig();', {
    STRICTCL_BACKEND: '',
    STRICTCL_ADAPTER,
    STRICTCL_CHECK: 'races',
  });
  expect(stderr).toMatch(
    /STRICTCL_CHECK(=races)? has no effect on the \w+ back end.*: set STRICTCL_BACKEND=cpu/,
  );
  expect(stderr).not.toContain('STRICTCL_PROFILE');
});
