// clFFT's own client transforms only constant input, so a script of ours calls the library.
import { pythonChecks } from './python.mjs';

export const clfft = {
  name: 'clfft',
  title: 'clFFT',
  packages: ['libclfft2', 'python3-pyopencl'],
  checked: 'Complex and real transforms of random data, in one to three dimensions, against NumPy',
  checks: ({ run, device }) => pythonChecks('clfft_checks.py', device, (command) => run(command)),
};
