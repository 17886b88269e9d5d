// Many small launches, each awaited, against the loop that blocks for each.
import cl from 'strictcl';
import { Context } from 'strictcl/compute';
import { summarise } from '../harness/measure.mjs';

const [ITEMS, LAUNCHES, WARM_ROUNDS, ROUNDS] = [64, 500, 8, 15];
const source = 'kernel void bump(global int *data) { data[get_global_id(0)]++; }';

export async function awaitTimes(backend, { context: handle, name }) {
  const context = new Context(handle);
  const queue = context.createQueue();
  const raw = queue.handle;
  const { bump } = context.buildProgram(source).kernels;
  const data = context.createBuffer(Int32Array, ITEMS);
  cl.setKernelArg(bump.handle, 0, null, data.handle);
  const enqueue = () => cl.enqueueNDRangeKernel(raw, bump.handle, 1, null, [ITEMS], null);
  const submit = () => queue.parallelFor(ITEMS, bump(data));
  const blocking = (launch) => () => {
    for (let count = 0; count < LAUNCHES; count++) {
      launch();
      cl.finish(raw);
    }
  };
  const awaiting = (launch) => async () => {
    for (let count = 0; count < LAUNCHES; count++) await launch();
  };
  const enqueueAndFinish = () => {
    enqueue();
    return cl.finishAsync(raw);
  };
  const loops = [awaiting(enqueueAndFinish), blocking(enqueue), awaiting(submit), blocking(submit)];

  const samples = loops.map(() => []);
  for (let round = -WARM_ROUNDS; round < ROUNDS; round++) {
    for (const [at, loop] of loops.entries()) {
      const start = performance.now();
      await loop();
      if (round >= 0) samples[at].push((1000 * (performance.now() - start)) / LAUNCHES);
    }
  }
  const [count] = await queue.read(data);
  if (count !== (WARM_ROUNDS + ROUNDS) * loops.length * LAUNCHES) throw new Error(`${count} launches ran.`);
  const times = samples.map(summarise);
  const rows = ['`finishAsync`', 'An awaited submission'].map((form, at) => ({
    name: `${form} on \`${backend}\``,
    against: '`finish`',
    unit: 'µs',
    target: 1.5,
    ours: times[2 * at],
    theirs: times[2 * at + 1],
  }));
  return { device: name, rows };
}
