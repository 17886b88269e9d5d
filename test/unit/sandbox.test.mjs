// What a user's test can do with createSandbox.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import cl from 'strictcl';
import c from 'strictcl/c';
import { Context, createSandbox } from 'strictcl/compute';
import node3d from 'strictcl/node-3d';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openDevice } from '../../harness/opencl.mjs';
import { scratchFolder } from '../../harness/strictcl-command.mjs';
import { expectError } from '../support/refusals.mjs';

function open(options) {
  const sandbox = createSandbox(options);
  onTestFinished(() => sandbox.dispose());
  return sandbox;
}

const named = (DEVICE_NAME) => ({ devices: [{ info: { DEVICE_NAME } }] });
const deviceName = () => cl.getDeviceInfo(cl.getDeviceIDs(cl.getPlatformIDs()[0])[0], cl.DEVICE_NAME);
const SCALE = 'kernel void scale(global float *data, float by) { data[get_global_id(0)] *= by; }';
const { folder, runScript } = scratchFolder({ 'saved.json': JSON.stringify(named('saved')) });

test('every import has the same function', () => {
  expect([cl, c, node3d].map((api) => api.createSandbox)).toEqual(Array(3).fill(createSandbox));
});

describe('devices', () => {
  test.each([
    [{ profile: named('first') }, /^first$/],
    [{ profile: join(folder, 'saved.json') }, /^saved$/],
    [{ profile: 'pocl-3.1' }, /^pthread/],
    [{ backend: 'cpu' }, /^strictcl cpu$/],
    [{ backend: ['null', 'cpu'], profile: named('second') }, /^second$/],
  ])('%j holds for every import, until it is disposed', (options, name) => {
    const [before] = cl.getPlatformIDs();
    const started = node3d.quickStart();
    const sandbox = open(options);
    for (const each of [deviceName(), new Context().deviceName, node3d.quickStart().name])
      expect(each).toMatch(name);
    const { context } = openDevice();
    sandbox.dispose();
    expect(cl.getPlatformIDs()[0]).toBe(before);
    expect(node3d.quickStart()).toBe(started);
    expect(cl.getMemObjectInfo(cl.createBuffer(context, 0, 4), cl.MEM_SIZE)).toBe(4);
  });

  const shipped = new URL('../../src/backends/null/profiles/', import.meta.url);
  test.each(readdirSync(shipped))('the shipped %s creates an image of each format that it lists', (file) => {
    const saved = JSON.parse(readFileSync(new URL(file, shipped), 'utf8')).platforms[0].devices[0];
    open({ profile: file.replace(/\.json$/, '') });
    const { context } = openDevice();
    const formats = cl.getSupportedImageFormats(context, cl.MEM_READ_ONLY, cl.MEM_OBJECT_IMAGE2D);
    const description = { type: cl.MEM_OBJECT_IMAGE2D, width: 2, height: 2 };
    for (const format of formats) cl.createImage(context, cl.MEM_READ_ONLY, format, description);
    // OpenCL 1.2 forbade this pair.
    const isSaved = saved.imageFormats.some(
      (each) => each.channelOrder === 'BGRA' && each.channelType === 'FLOAT',
    );
    expect(
      formats.some((each) => each.channel_order === cl.BGRA && each.channel_data_type === cl.FLOAT),
    ).toBe(isSaved);
  });

  test.each(readdirSync(shipped))('the shipped %s builds and launches, within its limits', async (file) => {
    const saved = JSON.parse(readFileSync(new URL(file, shipped), 'utf8'));
    const { DEVICE_NAME, DEVICE_MAX_WORK_GROUP_SIZE: most } = saved.platforms[0].devices[0].info;
    open({ profile: file.replace(/\.json$/, '') });
    const context = new Context();
    expect(context.deviceName).toBe(DEVICE_NAME);
    const call = context.buildProgram(SCALE).kernels.scale(context.createBuffer(Float32Array, 1), 2);
    const launch = (size) => context.createQueue().parallelFor({ global: size, local: size }, call);
    await launch(most);
    expect(() => launch(most + 1)).toThrow(/CL_INVALID_WORK_(GROUP|ITEM)_SIZE/);
  });

  test.each([
    [{ backend: 'gpu' }, 'backend names "gpu", but the back ends are'],
    [{ backend: [] }, "backend must be a back end's name"],
    [{ backend: 'cpu', profile: 'lavapipe' }, 'a profile is for the null back end'],
    [{ profile: 'pocl' }, /profile names pocl, but .* shipped profiles are .*pocl-3\.1/],
    [{ profile: { devices: [] } }, 'devices is empty'],
    [{ profiles: 'lavapipe' }, 'has the key "profiles"'],
    ['cpu', 'must be a plain object'],
  ])('%j is refused, and opens nothing', (options, message) => {
    expect(() => createSandbox(options)).toThrow(message);
    open();
    expect(() => createSandbox()).toThrow('another sandbox is still open');
  });

  test('STRICTCL_PROFILE takes a name too, and a change to it draws a warning', () => {
    const script = `const name = () => cl.getDeviceInfo(cl.getDeviceIDs(cl.getPlatformIDs()[0])[0], cl.DEVICE_NAME);
      console.log(name());
      process.env.STRICTCL_PROFILE = 'saved.json';
      name();
      cl.createSandbox({ backend: 'null' });
      console.log(name());`;
    const { stdout, stderr } = runScript(script, { STRICTCL_PROFILE: 'swiftshader' });
    expect(stdout).toMatch(/^swiftshader.*\nsaved\n$/);
    expect(stderr).toMatch(/STRICTCL_PROFILE has changed .* createSandbox/);
  });
});

describe('records', () => {
  test('hold the calls of every import, and end with the sandbox', async () => {
    const { context, queue } = openDevice();
    const compute = new Context(context);
    const sandbox = open();
    const buffer = cl.createBuffer(context, 0, 4);
    c.clCreateBuffer(context, 0, 0, null, null);
    const finished = node3d.finishAsync(queue);
    expect(sandbox.calls.at(-1).status).toBe('pending');
    compute.createQueue();
    await finished;
    sandbox.dispose();
    cl.flush(queue);
    expect(sandbox.calls.map(({ name, status }) => `${name} ${status}`)).toEqual([
      'clCreateBuffer CL_SUCCESS',
      'clCreateBuffer CL_INVALID_BUFFER_SIZE',
      'clFinishAsync CL_SUCCESS',
      'clCreateCommandQueue CL_SUCCESS',
    ]);
    expect(sandbox.calls[0].result).toBe(buffer);
    expect(sandbox.calls[1]).toMatchObject({ args: [context, 0, 0, null, null], reason: expect.any(String) });
  });

  test.each(['null', 'cpu'])('hold each launch on %s with its values, also from a graph', async (backend) => {
    const sandbox = open({ backend });
    const context = new Context();
    const queue = context.createQueue();
    const { mix, scale } = context.buildProgram(`${SCALE}
      typedef struct { char tag; float level; ulong sizes[2]; } Header;
      kernel void mix(global int *none, local int *tile, short3 shift, Header header, sampler_t sampler) {}`).kernels;
    const data = context.createBuffer(Float32Array, 8);
    const header = { tag: -3, level: 0.5, sizes: [1n, 2n ** 63n] };
    const sampler = cl.createSampler(context.handle, false, cl.ADDRESS_NONE, cl.FILTER_NEAREST);
    queue.submit((group) => {
      const call = mix(null, group.local(Int32Array, 3), [-1, 2, 3], header, sampler);
      group.parallelFor({ global: [4, 2], local: [2, 1], offset: [1, 0] }, call);
    });
    expect(() => queue.parallelFor({ global: 8, local: 3 }, scale(data, 1))).toThrow();
    const recorder = queue.record();
    const factor = recorder.parameter(2);
    recorder.parallelFor(8, scale(data, factor));
    const graph = recorder.finalize();
    queue.replay(graph);
    factor.value = 3;
    await queue.replay(graph);
    cl.setKernelArg(scale.handle, 1, 'float', 0.25);
    cl.enqueueNDRangeKernel(queue.handle, scale.handle, 1, null, [4]);

    const [first, ...others] = sandbox.launches;
    expect(first).toMatchObject({ kernel: 'mix', global: [4, 2], local: [2, 1], offset: [1, 0] });
    expect(first.args).toEqual({ none: null, tile: { localBytes: 12 }, shift: [-1, 2, 3], header, sampler });
    expect(first.args.sampler).toBe(sampler);
    expect(first.queue).toBe(queue.handle);
    expect(others.map(({ global, local, args }) => [global, local, args.by])).toEqual([
      [[8], null, 2],
      [[8], null, 3],
      [[4], null, 0.25],
    ]);
    for (const { args } of others) expect(args.data).toBe(data.handle);
  });
});

describe('an injected error', () => {
  test("comes in each import's own convention", async () => {
    const { context, queue } = openDevice();
    const sandbox = open();
    sandbox.fail('clCreateBuffer', 'CL_OUT_OF_RESOURCES', { times: Infinity });
    sandbox.fail('clFinishAsync', 'CL_OUT_OF_HOST_MEMORY');
    expectError(() => cl.createBuffer(context, 0, 4), 'CL_OUT_OF_RESOURCES', 'injected');
    expectError(() => node3d.createBuffer(context, 0, 4), 'CL_OUT_OF_RESOURCES', 'injected');
    const status = new Int32Array(1);
    expect([c.clCreateBuffer(context, 0, 4, null, status), status[0]]).toEqual([null, c.CL_OUT_OF_RESOURCES]);
    expect(() => new Context(context).createBuffer(Int32Array, 1)).toThrow(
      'CL_OUT_OF_RESOURCES from clCreateBuffer',
    );
    await expect(cl.finishAsync(queue)).rejects.toMatchObject({ codeName: 'CL_OUT_OF_HOST_MEMORY' });
    expect(sandbox.leaks).toEqual([]);
    sandbox.dispose();
    cl.createBuffer(context, 0, 4);
    expect(() => sandbox.fail('clFlush', 'CL_OUT_OF_RESOURCES')).toThrow('disposed');
  });

  test('hits the chosen calls', () => {
    const { queue } = openDevice();
    const sandbox = open();
    sandbox.fail('clFlush', 'CL_OUT_OF_RESOURCES', { skip: 1, times: 2 });
    sandbox.fail('clFlush', 'CL_OUT_OF_HOST_MEMORY', { skip: 4 });
    expect(Array.from({ length: 6 }, () => c.clFlush(queue))).toEqual([0, -5, -5, 0, -6, 0]);
  });

  test.each([
    [['createBuffer', 'CL_OUT_OF_RESOURCES'], 'The nearest is clCreateBuffer'],
    [['clFlush', 'OUT_OF_RESOURCES'], 'The nearest is CL_OUT_OF_RESOURCES'],
    [['clFlush', 'CL_SUCCESS'], "not an error's name"],
    [['clFlush'], "status must be an error's name"],
    [['clFlush', 'CL_OUT_OF_RESOURCES', { skip: -1 }], 'skip must be a whole number'],
    [['clFlush', 'CL_OUT_OF_RESOURCES', { after: 1 }], 'has the key "after"'],
  ])('%j is refused', (args, message) => expect(() => open().fail(...args)).toThrow(message));
});

describe('leaks', () => {
  test('are what was made in the sandbox and not released, by the line that made it', () => {
    const { context, queue } = openDevice();
    const sandbox = open();
    cl.releaseCommandQueue(queue);
    const buffers = [1, 2].map(() => cl.createBuffer(context, 0, 4));
    expect(sandbox.leaks).toEqual([
      { kind: 'memory object', count: 2, stack: expect.stringMatching(/^ +at .*sandbox\.test\.mjs/) },
    ]);
    expect(() => sandbox.assertNoLeaks()).toThrow(/2 memory objects, made\n.*sandbox\.test\.mjs/);
    for (const buffer of buffers) cl.releaseMemObject(buffer);
    sandbox.assertNoLeaks();
  });

  test('STRICTCL_LEAKS and STRICTCL_TRACE see what a sandbox does', () => {
    const script = `const sandbox = cl.createSandbox({ profile: 'lavapipe' });
      const context = cl.createContextFromType(null, cl.DEVICE_TYPE_ALL);
      sandbox.fail('clReleaseContext', 'CL_OUT_OF_RESOURCES');
      c.clReleaseContext(context);
      sandbox.dispose();`;
    const { stderr } = runScript(script, { STRICTCL_LEAKS: '1', STRICTCL_TRACE: '1' });
    expect(stderr).toMatch(/clReleaseContext.* -> CL_OUT_OF_RESOURCES: .*injected.*1 context, made/s);
  });

  async function job() {
    const owned = [];
    const own = (object) => owned[owned.push(object) - 1];
    try {
      const context = own(new Context());
      const queue = own(context.createQueue());
      const { scale } = own(await context.buildProgramAsync(SCALE)).kernels;
      const data = own(context.createBuffer(Float32Array, 5000));
      const recorder = own(queue.record());
      recorder.parallelFor(8, scale(data, 2));
      await queue.replay(own(recorder.finalize()));
      await queue.submit((group) => group.hostTask(() => {}, group.readWrite(data)));
      await queue.parallelFor(8, scale(data.range(0, 8), 2));
      await queue.reduce('sum', data);
      await queue.finish();
    } finally {
      await new Promise(setImmediate);
      for (const object of owned) object.dispose();
    }
  }

  test('strictcl/compute has none, whichever call that makes, sets or enqueues something fails', async () => {
    const clean = open();
    await job();
    clean.assertNoLeaks();
    clean.dispose();
    const names = clean.calls
      .map(({ name }) => name)
      .filter((name) => /^cl(Create|Enqueue|Build|Command|Final|Set)/.test(name));
    expect(names.length).toBeGreaterThan(20);
    for (const [at, name] of names.entries()) {
      const sandbox = open();
      sandbox.fail(name, 'CL_OUT_OF_RESOURCES', {
        skip: names.slice(0, at).filter((each) => each === name).length,
      });
      await expect(job(), `${at}: ${name}`).rejects.toThrow('injected');
      // A host task that was submitted before the failure still has its event.
      await expect
        .poll(() => sandbox.leaks, { message: `${at}: ${name}`, interval: 1, timeout: 10_000 })
        .toEqual([]);
      sandbox.dispose();
    }
  });
});

test('its code is not loaded until it is used', () => {
  const script = `cl.getPlatformIDs();
    console.log(Object.keys(require.cache).filter((path) => /sandbox.(?!index)\\w+\\.js|leaks|null.embedded/.test(path)));`;
  expect(runScript(script).stdout).toBe('[]\n');
});
