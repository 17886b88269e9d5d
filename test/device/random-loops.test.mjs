// Small kernels that are little but loops, jumps and constants, which is what an optimiser unrolls, inlines and folds.
// Their text is both C and JavaScript, so V8 gives the expected values.
import { expect, test } from 'vitest';
import { Chance } from '../../harness/chance.mjs';
import { buildProgram, openDevice, runKernel } from '../../harness/opencl.mjs';

const KERNELS = Number(process.env.STRICTCL_TEST_LOOPS ?? 12);
const ITEMS = 8;
const WORDS = 8;
/** So many that some are assigned in one branch only. */
const VARIABLES = [...'abcdefgh'];

/** The statements of a function. `memory` is global and `row` private, with WORDS ints each. */
function randomBody(chance, callees, hasBarriers) {
  const readable = [...VARIABLES];
  const small = () => String(chance.below(6));
  const element = () => `${chance.pick(['memory', 'memory', 'row'])}[${scalar()} & ${WORDS - 1}]`;
  const scalar = () => (chance.oneIn(3) ? small() : chance.pick(readable));
  const value = () =>
    chance.firstOf([
      [4, scalar],
      [2, element],
      [3, () => `((${value()} ${chance.pick(['+', '-', '^', '*'])} ${scalar()}) & 15)`],
      [1, () => `(${condition()} ? ${scalar()} : ${scalar()})`],
    ]);
  const condition = () => `${value()} ${chance.pick(['<', '<=', '==', '!=', '>'])} ${scalar()}`;
  const variable = () => chance.pick(VARIABLES);
  const block = (within) =>
    chance.repeat(1, 2, () => statement({ ...within, depth: within.depth + 1 })).join(' ');

  function loop(within) {
    const i = `i${within.depth}`;
    const [first, end] = chance.firstOf([
      [4, () => ['0', small()]],
      [1, () => ['fixed - 1', 'fixed + 2']],
      [2, () => [small(), chance.pick(['fixed', 'fixed + 5', 'memory[0]'])]],
    ]);
    const goesOn = `${i} ${chance.pick(['<', '<='])} ${end}`;
    readable.push(i);
    const body = block({ ...within, jumps: ['break;', 'break;', 'continue;'] });
    readable.pop();
    const whole = chance.oneIn(4)
      ? `${i} = ${first}; do { ${i}++; ${body} } while (${goesOn});`
      : `for (${i} = ${first}; ${goesOn}; ${i} += ${chance.between(1, 2)}) { ${body} }`;
    return chance.oneIn(4) ? `${whole} ${variable()} = ${i};` : whole;
  }

  function choice(within) {
    const arm = (label) => `${label}: ${block(within)} ${chance.oneIn(4) ? '' : 'break;'}`;
    return `switch (${scalar()} & 3) { ${['case 0', 'default', 'case 2'].map(arm).join(' ')} }`;
  }

  function statement(within) {
    const nests = within.depth < 3 ? 1 : 0;
    const leave = (jump) => `if (${condition()}) { ${block({ ...within, depth: 3 })} ${jump} }`;
    const canLeave = within.depth < 4;
    return chance.firstOf([
      [5, () => `${variable()} = ${value()};`],
      [2, () => `${element()} = ${value()};`],
      [hasBarriers ? 3 : 0, () => 'barrier(1);'],
      [2, () => callees[0] && `${variable()} = ${chance.pick(callees)}(memory, ${scalar()}, ${scalar()});`],
      [5, () => canLeave && within.jumps[0] && leave(chance.pick(within.jumps))],
      [1, () => canLeave && chance.oneIn(2) && leave(`return ${value()};`)],
      [2 * nests, () => `if (${condition()}) { ${block(within)} } else { ${block(within)} }`],
      [2 * nests, () => loop(within)],
      [nests, () => choice(within)],
    ]);
  }
  const top = { depth: 0, jumps: [] };
  const statements = [statement(top), loop(top), loop(top)];
  return `${statements.join('\n')}\nreturn (${VARIABLES.join(' + ')} + ${element()}) & 15;`;
}

const DECLARED =
  'b = 1, c = fixed, d = 0, e = 2, f = 9, g = memory[1], h = memory[2], i0 = 0, i1 = 0, i2 = 0';

function randomProgram(seed) {
  const chance = new Chance(seed);
  // `cpu` leaves a function at each barrier, and must bring its variables back. Groups of one may meet them anywhere.
  const hasBarriers = chance.oneIn(3);
  const functions = [
    ['inner', randomBody(chance, [], hasBarriers)],
    ['outer', randomBody(chance, ['inner'], hasBarriers)],
  ];
  const inC = functions.map(
    ([name, body]) =>
      `int ${name}(global int *memory, int a, int fixed) { int ${DECLARED}, row[${WORDS}] = {2};\n${body} }`,
  );
  const inJs = functions.map(
    ([name, body]) =>
      `function ${name}(memory, a, fixed) { let ${DECLARED}, row = new Int32Array(${WORDS}); row[0] = 2;\n${body} }`,
  );
  const kernel = `kernel void run(global int *memory, global int *results) {
    int item = get_global_id(0);
    results[item] = outer(memory + ${WORDS} * item, 3, item);
  }`;
  return {
    source: [...inC, kernel].join('\n'),
    outer: new Function('barrier', `${inJs.join('\n')} return outer;`)(() => {}),
  };
}

test.skipIf(process.env.STRICTCL_TEST_SETUP === 'native')(
  'loops and jumps mean what they mean in JavaScript',
  () => {
    const opened = openDevice();
    for (let seed = 1; seed <= KERNELS; seed++) {
      const { source, outer } = randomProgram(seed);
      const memory = Int32Array.from({ length: ITEMS * WORDS }, (_, at) => (at * at + seed) % 7);
      const results = new Int32Array(ITEMS);
      const expected = { memory: memory.slice() };
      expected.results = results.map((_, item) => outer(expected.memory.subarray(WORDS * item), 3, item));
      runKernel(opened, buildProgram(opened, source, '-w'), 'run', [memory, results], {
        global: ITEMS,
        local: 1,
      });
      expect({ memory, results }, source).toEqual(expected);
    }
  },
  5000 * KERNELS,
);
