import { pythonChecks } from './python.mjs';

export const pyopencl = {
  name: 'pyopencl',
  title: 'PyOpenCL',
  packages: ['python3-pyopencl', 'python3-mako'],
  checked:
    'Arrays, reductions, scans, sorting, random numbers, images, maps, events and binaries, against NumPy',
  checks: ({ run, device }) => pythonChecks('pyopencl_checks.py', device, (command) => run(command)),
};
