// One benchmark kernel on one device: its memory, its launches, and its results.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import cl from 'strictcl';
import { milliseconds, sideBySide } from '../harness/measure.mjs';
import { awaitTuning } from './tuning.mjs';

const channelTypes = { Float32Array: cl.FLOAT, Uint8Array: cl.UNORM_INT8 };

export const ROUNDS = 7;
/** Long enough to hide the cost of one `finish`. */
const ROUND_MILLISECONDS = 40;
/** V8 optimises in the background, and only later calls get the better code. An idle GPU takes 0.2 s to raise its clock. */
const WARM_UP = { milliseconds: 500, onGpu: 250, runs: 3 };

/** Warms a job up. Gives a function that times one round, as the milliseconds of one run. */
export function warmedTimer(job) {
  if (job.isOnGpu) awaitTuning(job);
  const end = performance.now() + (job.isOnGpu ? WARM_UP.onGpu : WARM_UP.milliseconds);
  let fastest = Infinity;
  for (let runs = 0; runs < WARM_UP.runs || performance.now() < end; runs++) {
    const time = milliseconds(() => job.run(1));
    fastest = Math.min(fastest, time);
  }
  const times = Math.ceil(ROUND_MILLISECONDS / fastest);
  return () => milliseconds(() => job.run(times)) / times;
}

/** The milliseconds of one run of each job. */
export const timeInTurn = (...jobs) => sideBySide(jobs.map(warmedTimer), ROUNDS);

export class KernelJob {
  #queue;
  #context;
  #program;
  #launches = [];
  #memories = [];
  #readers = [];
  #restorers = [];

  constructor({ context, queue, isGpu }, path, options = '') {
    this.isOnGpu = isGpu;
    [this.#context, this.#queue] = [context, queue];
    this.#program = cl.createProgramWithSource(context, readFileSync(path, 'utf8'));
    cl.buildProgram(this.#program, null, `-I ${dirname(path)} ${options}`);
  }

  input(data) {
    return this.#argument(cl.createBuffer(this.#context, cl.MEM_COPY_HOST_PTR, data.byteLength, data));
  }

  /** A buffer that is compared afterwards. */
  output(initial) {
    const argument = this.input(initial);
    this.#restorers.push(() =>
      cl.enqueueWriteBuffer(this.#queue, argument[1], true, 0, initial.byteLength, initial),
    );
    this.#readers.push(() => {
      const data = new initial.constructor(initial.length);
      cl.enqueueReadBuffer(this.#queue, argument[1], true, 0, data.byteLength, data);
      return data;
    });
    return argument;
  }

  image(width, height, data) {
    const format = {
      channel_order: data.length === width * height ? cl.R : cl.RGBA,
      channel_data_type: channelTypes[data.constructor.name],
    };
    const description = { type: cl.MEM_OBJECT_IMAGE2D, width, height };
    return this.#argument(cl.createImage(this.#context, cl.MEM_COPY_HOST_PTR, format, description, data));
  }

  outputImage(width, height, initial) {
    const argument = this.image(width, height, initial);
    this.#restorers.push(() =>
      cl.enqueueWriteImage(this.#queue, argument[1], true, [0, 0, 0], [width, height, 1], 0, 0, initial),
    );
    this.#readers.push(() => {
      const data = new initial.constructor(initial.length);
      cl.enqueueReadImage(this.#queue, argument[1], true, [0, 0, 0], [width, height, 1], 0, 0, data);
      return data;
    });
    return argument;
  }

  #argument(memory) {
    this.#memories.push(memory);
    return ['cl_mem', memory];
  }

  /** @param args Pairs of a type and a value, as `setKernelArg` takes them. */
  launch(name, global, local, ...args) {
    const kernel = cl.createKernel(this.#program, name);
    for (const [index, [type, value]] of args.entries()) cl.setKernelArg(kernel, index, type, value);
    this.#launches.push({ kernel, global, local });
  }

  get launchCount() {
    return this.#launches.length;
  }

  run(times) {
    for (let time = 0; time < times; time++) {
      for (const { kernel, global, local } of this.#launches) {
        cl.enqueueNDRangeKernel(this.#queue, kernel, global.length, null, global, local);
      }
    }
    cl.finish(this.#queue);
  }

  results() {
    return this.#readers.map((read) => read());
  }

  /** Gives the outputs their first contents again. */
  restore() {
    for (const restore of this.#restorers) restore();
  }

  release() {
    for (const { kernel } of this.#launches) cl.releaseKernel(kernel);
    for (const memory of this.#memories) cl.releaseMemObject(memory);
    cl.releaseProgram(this.#program);
  }
}
