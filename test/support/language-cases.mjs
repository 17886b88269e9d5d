// Runs many small pieces of OpenCL C in one kernel, each beside the value that C's rules give it.
import cl from 'strictcl';
import { beforeAll, describe, expect, test } from 'vitest';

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

function evaluate(declarations, pieces) {
  const [device] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
  const context = cl.createContext(null, [device]);
  const queue = cl.createCommandQueue(context, device, 0);
  const program = cl.createProgramWithSource(context, sourceOf(declarations, pieces));
  cl.buildProgram(program, [device], '-w -cl-opt-disable');
  const kernel = cl.createKernel(program, 'run');
  const [out, memory] = [new BigInt64Array(pieces.length), new Int32Array(64 * pieces.length)];
  const buffers = [out, memory].map((array) =>
    cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, array.byteLength, array),
  );
  cl.setKernelArg(kernel, 0, 'long*', buffers[0]);
  cl.setKernelArg(kernel, 1, 'int*', buffers[1]);
  cl.setKernelArg(kernel, 2, 'int', 0);
  cl.setKernelArg(kernel, 3, 'int', 1);
  cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1], [1]);
  cl.enqueueReadBuffer(queue, buffers[0], true, 0, out.byteLength, out);
  return out;
}

/** @param groups By title, rows of `[value, code]`. */
export function describeCases(declarations, groups) {
  const rows = Object.values(groups).flat();
  let values;
  beforeAll(() => {
    values = evaluate(
      declarations,
      rows.map(([, code]) => code),
    );
  });
  for (const [title, group] of Object.entries(groups)) {
    describe(title, () => {
      for (const row of group) test(row[1], () => expect(values[rows.indexOf(row)]).toBe(BigInt(row[0])));
    });
  }
}
