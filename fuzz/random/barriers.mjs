// Kernels whose barriers the whole group reaches, although WGSL can seldom prove that.
import { Chance } from '../../harness/chance.mjs';

export const GROUP_SIZE = 8;

/** Of `kernel void k(global uint *out, global const uint *in, uint n)`. */
export function barrierKernel(seed) {
  const chance = new Chance(seed);
  const functions = [];
  let loops = 0;

  const shared = (limit) =>
    `(${chance.pick(['n', 'in[get_group_id(0)]', 'same', 'same', 'get_group_id(0)'])} + ${chance.below(9)}) % ${limit}`;
  const own = (limit) => `(*x >> ${chance.below(20)}) % ${limit}`;
  const block = (depth, together, jumps) =>
    `{ ${chance.repeat(1, 3, () => statement(depth, together, jumps)).join('\n')} }`;

  /** Where work-items are not `together`, there is no barrier, and no jump back to where they are. */
  function statement(depth, together, jumps) {
    const nested = (make) => () =>
      depth > 0 &&
      (together && !chance.oneIn(4) ? make(shared, true, jumps) : make(own, false, together ? [] : jumps));
    const inner = (...rest) => block(depth - 1, ...rest);
    return chance.firstOf([
      [2, () => `*x = *x * 31 + ${chance.below(100)};`],
      [
        3,
        () =>
          together &&
          `{ pass[ID] = *x; WAIT; *x += pass[(ID + ${chance.between(1, 7)}) % ${GROUP_SIZE}]; WAIT; }`,
      ],
      [1, () => together && `{ pass[ID] = *x; WAIT; same = pass[${chance.below(GROUP_SIZE)}] >> 3; WAIT; }`],
      [2, () => jumps.length > 0 && `if (${(together ? shared : own)(3)} == 0) ${chance.pick(jumps)};`],
      [2, nested((choice, ...rest) => `if (${choice(2)}) ${inner(...rest)} else ${inner(...rest)}`)],
      [
        1,
        nested(
          (choice, ...rest) =>
            `switch (${choice(3)}) { case 0: ${inner(...rest)} break; case 1: ${inner(...rest)} default: ${inner(...rest)} }`,
        ),
      ],
      [
        3,
        nested((choice, still, outer) => {
          const i = `i${loops++}`;
          return `for (uint ${i} = ${choice(3)}; ${i} < 3; ${i}++) ${inner(still, [...outer, 'break', 'continue'])}`;
        }),
      ],
      [1, () => depth > 0 && together && `${define(depth - 1)}(x, pass, in, n, ${shared(99)});`],
    ]);
  }

  function define(depth) {
    const body = block(depth, true, ['return']);
    const name = `f${functions.length}`;
    functions.push(
      `void ${name}(uint *x, local uint *pass, global const uint *in, uint n, uint same) ${body}`,
    );
    return name;
  }

  const main = define(3);
  return `#define ID get_local_id(0)
#define WAIT barrier(CLK_LOCAL_MEM_FENCE)
${functions.join('\n')}
kernel void k(global uint *out, global const uint *in, uint n) {
  local uint pass[${GROUP_SIZE}];
  uint x = out[get_global_id(0)];
  ${main}(&x, pass, in, n, ${chance.pick(['n', 'in[0]', 'in[get_global_id(0) / get_local_size(0)]'])});
  out[get_global_id(0)] = x;
}`;
}
