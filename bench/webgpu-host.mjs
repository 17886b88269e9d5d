// What the host side of `webgpu` costs: small launches, blocking reads, large transfers and copies, beside Dawn used directly
// and beside `native`. Each contender has a process of its own, so that none spins while another is timed.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { summarise } from '../harness/measure.mjs';

const LAUNCHES = 10_000;
const READS = 1000;
const ITEMS = 64;
/** V8 has optimised a loop of single steps after about this many runs of it. */
const WARM_UP_RUNS = 6;
const COPIES = 40;
const SAMPLES = 5;
const ROUNDS = 2;
const MEBIBYTES = 256;
const LARGE_SIZE = MEBIBYTES * 2 ** 20;
const thisFile = fileURLToPath(import.meta.url);

/** As in a solver, each launch depends on the result of the one before. */
const stepAfter = ([sum]) => (sum % 7) + 1;

/** Each contender opens a device, and gives the same actions on it. All return once their work is done. */
async function openOpenCl() {
  const { default: cl } = await import('strictcl');
  const { buildKernel, openDevice } = await import('../harness/opencl.mjs');
  const { device, context, queue } = openDevice();
  const kernel = buildKernel(
    { context },
    'kernel void add(global uint *sums, uint n) { sums[get_global_id(0)] += n; }',
  );
  const sums = [0, 1].map(() =>
    cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, ITEMS * 4, new Uint32Array(ITEMS)),
  );
  const [large, copied] = [0, 1].map(() => cl.createBuffer(context, 0, LARGE_SIZE));
  return {
    name: cl.getDeviceInfo(device, cl.DEVICE_NAME),
    launchAll() {
      for (let i = 0; i < LAUNCHES; i++) {
        cl.setKernelArg(kernel, 0, 'uint*', sums[i % 2]);
        cl.setKernelArg(kernel, 1, 'uint', i);
        cl.enqueueNDRangeKernel(queue, kernel, 1, null, [ITEMS], [ITEMS]);
      }
      cl.finish(queue);
    },
    readSumOften(host) {
      for (let i = 0; i < READS; i++) cl.enqueueReadBuffer(queue, sums[0], true, 0, 4, host);
    },
    iterate(host) {
      cl.setKernelArg(kernel, 0, 'uint*', sums[0]);
      for (let i = 0; i < READS; i++) {
        cl.setKernelArg(kernel, 1, 'uint', stepAfter(host));
        cl.enqueueNDRangeKernel(queue, kernel, 1, null, [ITEMS], [ITEMS]);
        cl.enqueueReadBuffer(queue, sums[0], true, 0, 4, host);
      }
    },
    copyOften() {
      for (let i = 0; i < COPIES; i++) cl.enqueueCopyBuffer(queue, large, copied, 0, 0, LARGE_SIZE);
      cl.finish(queue);
    },
    write(host) {
      cl.enqueueWriteBuffer(queue, large, true, 0, LARGE_SIZE, host);
      cl.finish(queue);
    },
    read: (host) => cl.enqueueReadBuffer(queue, copied, true, 0, LARGE_SIZE, host),
    close() {},
  };
}

async function openDawn() {
  const { create, globals } = await import('webgpu');
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = globals.GPUBufferUsage;
  const gpu = create(['enable-dawn-features=allow_unsafe_apis']);
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  const device = await adapter.requestDevice({
    requiredLimits: { maxBufferSize: adapter.limits.maxBufferSize },
  });
  const code = `
    @group(0) @binding(0) var<storage, read_write> sums: array<u32>;
    var<immediate> n: u32;
    @compute @workgroup_size(${ITEMS}) fn main(@builtin(global_invocation_id) id: vec3u) { sums[id.x] += n; }`;
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const storage = (bytes) => device.createBuffer({ size: bytes, usage: STORAGE | COPY_SRC | COPY_DST });
  const [sums, [large, copied]] = [ITEMS * 4, LARGE_SIZE].map((bytes) => [storage(bytes), storage(bytes)]);
  const [smallStaging, otherStaging, largeStaging] = [4, 4, LARGE_SIZE].map((bytes) =>
    device.createBuffer({ size: bytes, usage: MAP_READ | COPY_DST }),
  );
  const groups = sums.map((buffer) =>
    device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: [{ binding: 0, resource: { buffer } }],
    }),
  );

  async function readInto(host, buffer, staging) {
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, 0, staging, 0, host.byteLength);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(globals.GPUMapMode.READ);
    host.set(new Uint32Array(staging.getMappedRange()));
    staging.unmap();
  }

  function submitLaunches(first, count) {
    const n = new Uint32Array(1);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    for (n[0] = first; n[0] < first + count; n[0]++) {
      pass.setBindGroup(0, groups[n[0] % 2]);
      pass.setImmediates(0, n.buffer);
      pass.dispatchWorkgroups(1);
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  function beginStep() {
    const encoder = device.createCommandEncoder();
    return { encoder, pass: encoder.beginComputePass() };
  }

  /** The fastest way that we know: one submission for each step, and all that can be is done while the GPU works. */
  async function iterate(host) {
    const n = new Uint32Array(1);
    let [staging, last, next] = [smallStaging, otherStaging, beginStep()];
    for (let i = 0; i < READS; i++) {
      const { encoder, pass } = next;
      n[0] = stepAfter(host);
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, groups[0]);
      pass.setImmediates(0, n.buffer);
      pass.dispatchWorkgroups(1);
      pass.end();
      encoder.copyBufferToBuffer(sums[0], 0, staging, 0, 4);
      device.queue.submit([encoder.finish()]);
      const mapped = staging.mapAsync(globals.GPUMapMode.READ);
      last.unmap();
      next = beginStep();
      await mapped;
      host.set(new Uint32Array(staging.getMappedRange()));
      [staging, last] = [last, staging];
    }
    last.unmap();
  }

  return {
    gpu,
    name: adapter.info.device,
    launchAll() {
      for (let first = 0; first < LAUNCHES; first += 250) submitLaunches(first, 250);
      return device.queue.onSubmittedWorkDone();
    },
    async readSumOften(host) {
      for (let i = 0; i < READS; i++) await readInto(host, sums[0], smallStaging);
    },
    iterate,
    copyOften() {
      const encoder = device.createCommandEncoder();
      for (let i = 0; i < COPIES; i++) encoder.copyBufferToBuffer(large, 0, copied, 0, LARGE_SIZE);
      device.queue.submit([encoder.finish()]);
      return device.queue.onSubmittedWorkDone();
    },
    write(host) {
      device.queue.writeBuffer(large, 0, host);
      return device.queue.onSubmittedWorkDone();
    },
    read: (host) => readInto(host, copied, largeStaging),
    close: () => device.destroy(),
  };
}

/** Milliseconds. */
async function sample(action, warmUpRuns = 1) {
  const times = [];
  for (let run = 0; run < warmUpRuns + SAMPLES; run++) {
    const start = performance.now();
    await action();
    times.push(performance.now() - start);
  }
  return times.slice(warmUpRuns);
}

async function measureOne(contender) {
  const device = await (contender === 'dawn' ? openDawn() : openOpenCl());
  const sum = new Uint32Array(1);
  const [written, read] = [0, 1].map(() => new Uint32Array(LARGE_SIZE / 4));
  for (let i = 0; i < written.length; i++) written[i] = i;
  const samples = {
    launches: await sample(() => device.launchAll()),
    smallRead: (await sample(() => device.readSumOften(sum))).map((time) => time / READS),
    iteration: (await sample(() => device.iterate(sum), WARM_UP_RUNS)).map((time) => time / READS),
    write: await sample(() => device.write(written)),
    copy: (await sample(() => device.copyOften())).map((time) => time / COPIES),
    read: await sample(() => device.read(read)),
  };
  device.close();
  const sumOfEvenNumbers = (LAUNCHES / 2) * (LAUNCHES / 2 - 1);
  const expected = Uint32Array.of(sumOfEvenNumbers * (SAMPLES + 1));
  for (let step = 0; step < READS * (WARM_UP_RUNS + SAMPLES); step++) expected[0] += stepAfter(expected);
  assert.equal(sum[0], expected[0], 'the launches gave a wrong sum');
  assert(Buffer.from(read.buffer).equals(Buffer.from(written.buffer)), 'the read differs from the write');
  return { name: device.name, samples };
}

function measureInChild(contender) {
  const args = [thisFile, contender];
  const env = { ...process.env, STRICTCL_BACKEND: contender };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8' });
  if (status === 0) return JSON.parse(stdout);
  if (contender === 'native' && stderr.includes('cannot start')) return null;
  throw new Error(`Measuring ${contender} failed:\n${stderr}`);
}

/** Rows for `printComparisons`. Those against `native` are left out where there is no driver. */
export function measureWebGpuHost() {
  const runs = { webgpu: [], dawn: [], native: [] };
  for (let round = 1; round <= ROUNDS; round++) {
    for (const [contender, results] of Object.entries(runs)) {
      console.error(`round ${round} of ${ROUNDS}: ${contender}`);
      results.push(measureInChild(contender));
    }
  }
  function row(key, name, contender, target) {
    if (!runs[contender][0]) return [];
    const [ours, theirs] = ['webgpu', contender].map((side) =>
      summarise(runs[side].flatMap(({ samples }) => samples[key])),
    );
    return [
      {
        name,
        against: contender === 'dawn' ? 'Dawn directly' : '`native`',
        unit: 'ms',
        target,
        ours,
        theirs,
      },
    ];
  }
  const againstBoth = (key, name, targets) =>
    ['dawn', 'native'].flatMap((side) => row(key, name, side, targets[side]));
  return {
    device: runs.webgpu[0].name,
    rows: [
      ...row('launches', '10,000 small launches with changing arguments', 'native', 1),
      ...againstBoth('smallRead', 'Blocking 4-byte read', { dawn: 1.5 }),
      ...againstBoth('iteration', 'One launch and a blocking 4-byte read', { dawn: 1.1 }),
      ...againstBoth('write', `${MEBIBYTES} MiB write`, { dawn: 1.5 }),
      ...againstBoth('read', `${MEBIBYTES} MiB read`, { native: 1.3 }),
      ...againstBoth('copy', `${MEBIBYTES} MiB copy between buffers`, {}),
    ],
  };
}

if (process.argv[1] === thisFile) console.log(JSON.stringify(await measureOne(process.argv[2])));
