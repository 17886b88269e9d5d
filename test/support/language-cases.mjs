// Runs many small pieces of OpenCL C in one kernel, each beside the value that C's rules give it.
import cl from 'strictcl';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildProgram, openDevice, runKernel } from '../../harness/opencl.mjs';

/** Many pieces expect 0, which a result that was never stored must not pass for. */
const UNWRITTEN = 0x5a5a_5a5a_5a5a_5a5an;

/** A piece that holds `return` is a function's body; any other is an expression. */
const asBody = (code) => (/\breturn\b/.test(code) ? code : `return ${code};`);

/** `zero` and `one` are only known at run time. `memory` is 64 zeroed global words of the piece's own. */
function sourceOf(declarations, pieces) {
  const functions = pieces.map(
    (code, at) => `long piece${at}(int zero, int one, global int *memory) {\n${asBody(code)}\n}`,
  );
  const calls = pieces.map((_, at) => `out[${at}] = piece${at}(zero, one, memory + ${64 * at});`);
  const kernel = `kernel void run(global long *out, global int *memory, int zero, int one) {\n${calls.join('\n')}\n}`;
  return [declarations, ...functions, kernel].join('\n');
}

function evaluate(opened, declarations, pieces, options) {
  const program = buildProgram(opened, sourceOf(declarations, pieces), `-w -cl-kernel-arg-info ${options}`);
  const out = new BigInt64Array(pieces.length).fill(UNWRITTEN);
  runKernel(opened, program, 'run', [out, new Int32Array(64 * pieces.length), 0, 1], 1);
  return out;
}

/** On `native` the driver's compiler runs, to confirm the values. Others than PoCL lack some of clang's extensions. */
const isOtherDriver = ({ platform }) =>
  process.env.STRICTCL_TEST_SETUP === 'native' &&
  !cl.getPlatformInfo(platform, cl.PLATFORM_VERSION).includes('PoCL');

/** Our compiler runs with and without its optional passes. A driver has fewer chances to be wrong without its own. */
const builds = process.env.STRICTCL_BACKEND === 'native' ? ['-cl-opt-disable'] : ['', '-cl-opt-disable'];

/** @param groups By title, rows of `[value, code]`. */
export function describeCases(declarations, groups) {
  const rows = Object.values(groups).flat();
  const opened = openDevice();
  let values;
  for (const [title, group] of Object.entries(groups)) {
    describe.skipIf(isOtherDriver(opened))(title, () => {
      beforeAll(() => {
        const pieces = rows.map(([, code]) => code);
        values ??= builds.map((options) => evaluate(opened, declarations, pieces, options));
      });
      for (const row of group) {
        test(row[1], () =>
          expect(values.map((all) => all[rows.indexOf(row)])).toEqual(builds.map(() => BigInt(row[0]))),
        );
      }
    });
  }
}
