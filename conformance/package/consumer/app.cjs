// The job, and all else that needs a thread, a process or a file, which a bundle or another runtime could break.
const assert = process.getBuiltinModule('node:assert/strict');
const { writeFileSync } = process.getBuiltinModule('node:fs');
const { runJob } = require('./job.cjs');

const ROUNDS = 2 ** 28;
const SOURCE = `#include "step.h"
  kernel void spin(global uint *x, uint rounds) { uint v = *x; while (rounds--) v = STEP(v); *x = v; }`;

/** One work-item cannot be split, so the event loop only turns meanwhile if another thread runs it. */
async function expectCpuThreads({ Context }, device) {
  writeFileSync('step.h', '\ufeff#define STEP(v) ((v) * 5u + 1u)', 'utf16le');
  const context = new Context(device);
  const queue = context.createQueue();
  const { spin } = context.buildProgram(SOURCE, { options: '-I .' }).kernels;
  const value = context.createBuffer(Uint32Array.of(0));
  async function spinFor(rounds) {
    queue.parallelFor(1, spin(value, rounds));
    return (await queue.read(value))[0];
  }
  // The first launch compiles, and the second must find that done.
  await spinFor(ROUNDS);
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  const result = await spinFor(ROUNDS);
  clearInterval(timer);
  assert.equal(BigInt(result), ((powerOfFive(2 * ROUNDS) - 1n) / 4n) % 2n ** 32n);
  assert.ok(turns > 10, `the event loop turned ${turns} times during a launch`);
}

/** Modulo 2^34, for an exponent that is a power of two. */
const powerOfFive = (exponent) => (exponent === 1 ? 5n : powerOfFive(exponent / 2) ** 2n % 2n ** 34n);

/** Only the child process that tries a binary gives this reason. The bytes start as LLVM's bitcode does. */
function expectBinaryTrial(cl) {
  const [device] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
  const context = cl.createContext(null, [device]);
  const bytes = Buffer.from('BC\xc0\xde and no more', 'latin1');
  assert.throws(() => cl.createProgramWithBinary(context, [device], [bytes.length], [bytes]), {
    reason: /failed to load it/,
  });
}

exports.runApp = async (cl, compute) => {
  const backends = process.env.STRICTCL_BACKEND.split(',');
  if (backends[0] === 'native') expectBinaryTrial(cl);
  const cpu = cl
    .getPlatformIDs()
    .find((each) => /^strictcl.*cpu/i.test(cl.getPlatformInfo(each, cl.PLATFORM_NAME)));
  if (backends.includes('cpu')) await expectCpuThreads(compute, cl.getDeviceIDs(cpu)[0]);
  console.log(await runJob(cl));
};
