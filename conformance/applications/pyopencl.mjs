import { fileURLToPath } from 'node:url';
import { assertClose } from './compare.mjs';
import { PYTHON, pythonChecks } from './python.mjs';

/** Sums may be taken in another order, and math functions may differ in their last bits. */
const DOUBLE_TOLERANCES = {
  arithmetic: 0,
  functions: 1e-14,
  complex: 1e-13,
  scan: 1e-14,
  dot: 1e-14,
  uniform: 0,
  normal: 1e-14,
};

async function checkDoubles({ run, runPlainly }) {
  const command = [...PYTHON, fileURLToPath(new URL('pyopencl_doubles.py', import.meta.url))];
  const expected = JSON.parse((await runPlainly(command)).stdout);
  const actual = JSON.parse((await run(command)).stdout);
  for (const [name, tolerance] of Object.entries(DOUBLE_TOLERANCES))
    assertClose(actual[name], expected[name], tolerance);
}

export const pyopencl = {
  name: 'pyopencl',
  title: 'PyOpenCL',
  packages: ['python3-pyopencl', 'python3-mako'],
  checked:
    "Arrays, reductions, scans, sorting, random numbers, images, maps, events and binaries, against NumPy; doubles against the system's driver",
  checks: (workspace) => ({
    ...pythonChecks('pyopencl_checks.py', workspace.device, (command) => workspace.run(command)),
    doubles: () => checkDoubles(workspace),
  }),
};
