import assert from 'node:assert/strict';
import { mkdirSync, readdirSync } from 'node:fs';
import { pythonChecks } from './python.mjs';

/** OpenCV falls back to its own code. It saves each program that it builds, and prints each call that fails. */
async function checkOperation({ run, path }, command, name) {
  mkdirSync(path(name));
  const { output } = await run(command, {
    // Left to itself, OpenCV takes only a GPU.
    OPENCV_OPENCL_DEVICE: ':all:0',
    OPENCV_OPENCL_CACHE_DIR: path(name),
    OPENCV_OPENCL_RAISE_ERROR: '1',
  });
  assert.ok(!/OpenCL (error|program)/.test(output), 'An OpenCL call failed, so OpenCV fell back.');
  const programs = readdirSync(path(name), { recursive: true }).filter((file) => file.endsWith('.bin'));
  assert.ok(programs.length > 0, 'OpenCV built no OpenCL program.');
}

export const opencv = {
  name: 'opencv',
  title: 'OpenCV',
  packages: ['python3-opencv'],
  checked: 'Operations on `UMat`, against the same on `Mat`',
  checks: (workspace) =>
    pythonChecks('opencv_checks.py', workspace.device, (command, name) =>
      checkOperation(workspace, command, name),
    ),
};
