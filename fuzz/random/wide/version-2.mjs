// Statements that need OpenCL C 2.0, sub-groups or an extension of their time. All work-items reach each one.
import { braced } from '../plain/statements.mjs';
import { recordLong, size } from './sizes.mjs';

const value = (chance, types) => `(${chance.pick(types)})(${size(chance, 1)} + trace)`;
const fold = (chance, operations) =>
  `${chance.pick(['reduce', 'scan_inclusive', 'scan_exclusive'])}_${chance.pick(operations)}`;

/** Nothing asks for a pointer's address space, since Intel's runtime does not tell them apart. */
export const version2Declarations = (seed) => [
  `global ulong table${seed}[16][2] = {{${seed}}, {1, 2}};`,
  `global ulong *global chosen${seed} = &table${seed}[0][0];`,
  `uint bump${seed}(uint *p, uint x) { *p += x; return *p; }`,
];

function subGroupStatement(chance) {
  const x = value(chance, ['uint', 'ulong', 'uchar', 'ushort']);
  const lane = 'get_sub_group_local_id()';
  const uniform = chance.pick([
    `sub_group_${fold(chance, ['add', 'min', 'max'])}(${x})`,
    `sub_group_broadcast(${x}, ${chance.below(4)}u)`,
    `sub_group_shuffle(${x}, (${lane} * 3 + trace) % get_sub_group_size())`,
    `sub_group_shuffle_xor(${x}, ${chance.below(4)}u)`,
    `!!sub_group_${chance.pick(['any', 'all'])}(${x} % 5 > 0)`,
    `${lane} + 64 * get_sub_group_id() + 4096 * get_num_sub_groups()`,
  ]);
  const divergent = chance.pick([
    `sub_group_non_uniform_${fold(chance, ['add', 'mul', 'max', 'xor', 'and'])}(${x})`,
    `sub_group_ballot(${x} & 2).x & 0xffff`,
    `sub_group_broadcast_first(${x})`,
    '!!sub_group_elect()',
  ]);
  const use = (call) => [`ulong got = ${call};`, recordLong('got')];
  return chance.oneIn(2) ? use(uniform) : braced(`if (input[id + ${chance.below(50)}] & 3)`, use(divergent));
}

export function version2Statement(chance, seed) {
  const x = value(chance, ['uint', 'ulong']);
  const use = (call) => [`ulong got = ${call};`, recordLong('got')];
  const pointer = () =>
    chance.pick(['mine + 1', 'own + 2', 'shared + id % 8', `(global uint *)table${seed}[id]`]);
  const packed = () => `as_${chance.pick(['uchar4', 'char4'])}(input[id + ${chance.below(50)}])`;
  return chance.firstOf([
    [3, () => subGroupStatement(chance)],
    [2, () => use(`work_group_${fold(chance, ['add', 'min', 'max'])}(${x})`)],
    [1, () => use(`work_group_broadcast(${x}, ${chance.below(8)}, 0)`)],
    [2, () => use(`bump${seed}(trace & 4 ? (uint *)(${pointer()}) : (uint *)(${pointer()}), (uint)${x})`)],
    [1, () => use(`chosen${seed}[2 * id + 1] += ${x}`)],
    [1, () => [`atomic_fetch_add_explicit((global atomic_uint *)second, (uint)${x}, memory_order_relaxed);`]],
    [1, () => use(`dot(${packed()}, ${packed()})`)],
  ]);
}
