// A program that keeps to the borders: indices that wrap, sums near the ends of each type, conversions around zero, and
// pointers that are stored outside their buffers or left there by an earlier launch.
import { braced, record } from '../plain/statements.mjs';
import { conversionAroundZero, sumNearEnd, wrappingAccess } from './arithmetic.mjs';
import { Pointers, SLICE_LENGTH } from './pointers.mjs';

const ITEM_COUNT = 8;
const BUFFERS = [
  'global const uint *input',
  'global ulong *traces',
  'global uint *first',
  'global uint *second',
];

export function borderlineProgram(chance, seed) {
  const kernel = `random${seed}`;
  const pointers = new Pointers(chance, seed);
  const prologue = [
    'uint id = get_global_id(0), trace = 0;',
    // No compiler can know that one random word is no multiple of another.
    'uint zero = input[input[1] % input[2] == 0] - input[0];',
    `global uint *mine = first + ${SLICE_LENGTH} * id;`,
  ];
  const earlier = chance.oneIn(3) ? { kernel: `earlier${seed}`, isReversed: chance.oneIn(2) } : null;
  // Storing a pointer would tell the compiler where those of the earlier launch may lead.
  const storesPointers = !earlier || chance.oneIn(2);
  const statements = chance.repeat(4, 9, () =>
    braced(
      '',
      chance.firstOf([
        [3, () => wrappingAccess(chance, SLICE_LENGTH)],
        [3, () => sumNearEnd(chance)],
        [2, () => conversionAroundZero(chance)],
        [storesPointers ? 3 : 0, () => pointers.stored()],
      ]),
    ),
  );
  const lines = [
    ...pointers.declarations,
    ...(earlier
      ? braced(
          `kernel void ${earlier.kernel}(${(earlier.isReversed ? BUFFERS.toReversed() : BUFFERS).join(', ')})`,
          [...prologue, ...pointers.leave()],
        )
      : []),
    ...braced(`kernel void ${kernel}(${BUFFERS.join(', ')})`, [
      ...prologue,
      `uint own[${SLICE_LENGTH}] = { ${chance.repeat(SLICE_LENGTH, SLICE_LENGTH, () => chance.below(99)).join(', ')} };`,
      ...(earlier ? pointers.follow() : []),
      ...statements.flat(),
      `for (int at = 0; at < ${SLICE_LENGTH}; at++) ${record('own[at]')}`,
      'traces[id] = trace;',
    ]),
  ];
  return { kernel, earlier, source: `${lines.join('\n')}\n`, global: [ITEM_COUNT], local: [ITEM_COUNT / 2] };
}
