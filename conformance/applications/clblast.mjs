import assert from 'node:assert/strict';
import { stripVTControlCharacters } from 'node:util';

/** One or two routines for each family of kernels. */
const ROUTINES = 'axpy dot nrm2 amax gemv ger trsv gemm syrk omatcopy im2col'.split(' ');

/** The test of `amax` on halves leaves two bytes for an index of four, and fails on Intel's runtime too. */
async function checkRoutine({ run, device }, routine) {
  const { stdout } = await run([`clblast_test_x${routine}`], {
    ...(routine === 'amax' && { STRICTCL_HIDE_EXTENSIONS: 'cl_khr_fp16' }),
  });
  const report = stripVTControlCharacters(stdout);
  // CLBlast shortens some names.
  const name = /Running on OpenCL device '(.+)'/.exec(report)?.[1];
  assert.ok(name && device.DEVICE_NAME.includes(name), `It ran on ${name}.`);
  // Each case prints one mark. A kernel that does not build is "\", which CLBlast counts as skipped.
  const marks = (report.match(/^ {3}[-:.X/\\o]+$/gm) ?? []).join('');
  assert.ok(!marks.includes('\\'), 'A kernel did not build.');
  assert.ok(!/[X/]/.test(marks), 'A result or an error code is wrong.');
  assert.ok(marks.includes(':'), 'No result was compared.');
}

export const clblast = {
  name: 'clblast',
  title: 'CLBlast',
  packages: ['clblast-tests'],
  checked: `Its own tests of ${ROUTINES.length} routines, in each precision that the device has, against the system's BLAS`,
  checks: (workspace) =>
    Object.fromEntries(ROUTINES.map((routine) => [routine, () => checkRoutine(workspace, routine)])),
};
