import { expect, test } from 'vitest';
import { runRigScript } from '../support/rig-process.mjs';

const hiding = (names, body) => runRigScript(body, { STRICTCL_HIDE_EXTENSIONS: names });

test('a hidden extension leaves the lists, the queries and the macros', () => {
  const { stdout, stderr } = hiding(
    'cl_khr_fp64, cl_khr_command_buffer',
    `const rig = openRig();
    const program = rig.build(\`#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
      typedef double real;
      #else
      typedef float real;
      #endif
      typedef char lines_keep_their_numbers[__LINE__ == 6 ? 1 : -1];
      typedef char real_is_float[sizeof(real) == 4 ? 1 : -1];
      kernel void k(real x) {}\`);
    cl.setKernelArg(cl.createKernel(program, 'k'), 0, 'float', 1);
    const lists = [
      rig.info(cl.DEVICE_EXTENSIONS),
      rig.info(cl.DEVICE_EXTENSIONS_WITH_VERSION),
      rig.info(cl.DEVICE_OPENCL_C_FEATURES),
      cl.getPlatformInfo(rig.info(cl.DEVICE_PLATFORM), cl.PLATFORM_EXTENSIONS),
    ];
    const found = JSON.stringify(lists).match(/fp64|cl_khr_command_buffer\\b|cl_khr_byte_addressable_store/g);
    console.log([...new Set(found)].join(), rig.info(cl.DEVICE_DOUBLE_FP_CONFIG));`,
  );
  expect(stdout, stderr).toBe('cl_khr_byte_addressable_store 0\n');
});

test('a word that is no name of an extension is refused', () => {
  expect(hiding('fp64', 'cl.getPlatformIDs()').stderr).toContain(
    'STRICTCL_HIDE_EXTENSIONS has "fp64", but it takes whole names, such as cl_khr_fp64',
  );
});

test('a mistyped name draws a warning, and a right one none', () => {
  const { stderr } = hiding('cl_khr_byte_addressable_store,cl_khr_fp46', 'cl.getPlatformIDs()');
  expect(stderr.match(/names \w+/g)).toEqual(['names cl_khr_fp46']);
});
