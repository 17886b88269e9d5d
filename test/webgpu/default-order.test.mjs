// With no back end named and no OpenCL driver, a GPU comes first, then `cpu`, then a software adapter.
import { describe, expect, test } from 'vitest';
import { runRigScript } from '../support/rig-process.mjs';
import { buildDriver, canBuildDriver } from './altered-driver.mjs';

const withoutChoice = { STRICTCL_BACKEND: '', OCL_ICD_VENDORS: '/nonexistent' };

const playGpuFile = (isThere) => `
  const files = require('./dist/host/files');
  Object.assign(files, { exists: () => false, pathsUnder: () => ${isThere ? "['/dev/dri/renderD128']" : '[]'} });`;
/** As on macOS and Windows. */
const LEAVE_IT_TO_DAWN = "require('./dist/backends/webgpu/gpu-presence').surelyLacksGpu = () => false;";

/** Gives the platform's name, and what the process holds once any worker that was to end has ended. */
function start(prelude, env) {
  const { stdout, stderr } = runRigScript(
    `${prelude}
    const workers = [];
    process.on('worker', (worker) => workers.push(worker));
    const name = cl.getPlatformInfo(cl.getPlatformIDs()[0], cl.PLATFORM_NAME);
    const deadline = Date.now() + 20000;
    setTimeout(function report() {
      const running = workers.filter(({ threadId }) => threadId !== -1).length;
      if (running > 0 && !name.includes('WebGPU') && Date.now() < deadline) return setTimeout(report, 10);
      const hasDriver = require('node:fs').readFileSync('/proc/self/maps', 'utf8').includes('swiftshader');
      console.log(JSON.stringify({ name, started: workers.length, running, hasDriver }));
    });`,
    { ...withoutChoice, ...env },
  );
  expect(stdout, stderr).not.toBe('');
  return { ...JSON.parse(stdout), stderr };
}

describe.runIf(process.env.STRICTCL_TEST_SETUP === 'swiftshader')('the default order', () => {
  test.each([
    ['no file shows a GPU', playGpuFile(false), 0],
    ['the Vulkan loader has no GPU', playGpuFile(true), 0],
    ['Dawn has no GPU', LEAVE_IT_TO_DAWN, 1],
  ])('passes over a software adapter without a trace when %s', (_, prelude, started) => {
    expect(start(prelude)).toEqual({
      name: 'strictcl cpu',
      started,
      running: 0,
      hasDriver: false,
      stderr: '',
    });
  });

  test.runIf(canBuildDriver)('takes a hardware adapter', () => {
    const { name, started } = start(playGpuFile(true), buildDriver('posing-driver.c'));
    expect({ name, started }).toEqual({ name: 'strictcl on WebGPU', started: 1 });
  });

  test('takes a software adapter that is named', () => {
    expect(start('', { STRICTCL_ADAPTER: 'swiftshader' }).name).toBe('strictcl on WebGPU');
  });

  test('takes a software adapter if cpu cannot start', () => {
    expect(start('', { NODE_OPTIONS: '--jitless' }).name).toBe('strictcl on WebGPU');
  });

  test('gives each reason once if nothing starts', () => {
    const none = { NODE_OPTIONS: '--jitless', VK_DRIVER_FILES: '/nonexistent.json' };
    const script = 'try { cl.getPlatformIDs(); } catch (error) { console.log(error.reason); }';
    const { stdout } = runRigScript(script, { ...withoutChoice, ...none });
    expect(stdout.match(/\w+(?= back end cannot start)/g)).toEqual(['native', 'cpu', 'webgpu']);
  });
});
