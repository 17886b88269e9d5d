// The objects that one episode of random calls has made, and what it knows of them.
import { createHash } from 'node:crypto';
import c from 'strictcl/c';
import { COMPUTING_SOURCE, SOURCE } from './kernels.mjs';

/** A launch of a command buffer has no count of its own. */
const releasers = {
  CLDevice: c.clReleaseDevice,
  CLContext: c.clReleaseContext,
  CLCommandQueue: c.clReleaseCommandQueue,
  CLMemory: c.clReleaseMemObject,
  CLSampler: c.clReleaseSampler,
  CLProgram: c.clReleaseProgram,
  CLKernel: c.clReleaseKernel,
  CLEvent: c.clReleaseEvent,
  CLCommandBuffer: c.clReleaseCommandBufferKHR,
};

/** More than any image or rectangle here needs. */
export const HOST_SIZE = 8192;

export const labelOf = (value) =>
  typeof value?._ === 'number' ? /CL[A-Za-z]+/.exec(String(value))[0] : undefined;

export function query(call, ...args) {
  const values = [];
  call(...args, 2 ** 30, values, null);
  return values;
}

export class World {
  /** `{ value, kind, references, ...facts }` by handle or SVM allocation. */
  objects = new Map();
  /** Arrays that reads have filled, or will. */
  results = [];
  mappings = [];
  syncPoints = [];
  callCount = 0;

  constructor(dice, { ordered, computes }) {
    Object.assign(this, { dice, ordered, computes });
    const [platforms, devices] = [[], []];
    c.clGetPlatformIDs(1, platforms, null);
    c.clGetDeviceIDs(platforms[0], c.CL_DEVICE_TYPE_ALL, 1, devices, null);
    this.platform = this.add(platforms[0], 'platform', { references: 0 });
    this.device = this.add(devices[0], 'device', { references: 0 });
    this.context = this.add(c.clCreateContext(null, 1, devices, null, null), 'context');
    this.queue = this.add(
      c.clCreateCommandQueue(this.context, this.device, c.CL_QUEUE_PROFILING_ENABLE),
      'queue',
    );
    const source = computes ? COMPUTING_SOURCE : SOURCE;
    this.program = this.add(c.clCreateProgramWithSource(this.context, 1, [source], null), 'program');
    if (c.clBuildProgram(this.program, 0, null, null) !== c.CL_SUCCESS)
      throw new Error(c.getLastError().log ?? c.getLastError().message);
    this.founders = new Set(this.objects.keys());
  }

  add(value, kind, facts) {
    if (!this.objects.has(value))
      this.objects.set(value, { value, kind, references: 1, madeBy: this.callCount, ...facts });
    return value;
  }

  /** The record of an object of one of these kinds. Mostly a founder where there is one, so that objects share a context. */
  some(...kinds) {
    const founder = this.objects.get(this[kinds[0]]);
    if (founder && this.dice.chance(founder.kind === 'program' ? 0.6 : 0.93)) return founder;
    return this.where(({ kind }) => kinds.includes(kind));
  }

  /** Nearly always one of the latest live objects that fit. */
  where(fits) {
    const all = [...this.objects.values()].filter(fits);
    const live = all.filter(({ references }) => references > 0);
    return (
      this.dice.pick(this.dice.chance(0.95) && live.length > 0 ? live.slice(-6) : all) ?? { value: null }
    );
  }

  handle(...kinds) {
    return this.some(...kinds).value;
  }

  /** One that the episode can do without. */
  spare(...kinds) {
    return this.where(({ kind, value }) => kinds.includes(kind) && !this.founders.has(value)).value;
  }

  commandQueue() {
    if (this.ordered || this.dice.chance(0.4)) return this.queue;
    return this.where(({ kind, references }) => kind === 'queue' && references > 0).value;
  }

  /** The three arguments that end an enqueue call. */
  events() {
    const { dice } = this;
    const kinds = dice.chance(0.2) ? ['event', 'userEvent'] : ['event'];
    const length = dice.chance(0.7) ? 0 : dice.between(1, 2);
    const waitList = Array.from({ length }, () => this.handle(...kinds)).filter(Boolean);
    return [
      waitList.length,
      waitList.length > 0 ? waitList : null,
      dice.chance(0.3) ? this.out('event') : null,
    ];
  }

  /** A list that receives new objects. */
  out(kind) {
    return Object.assign([], { receives: kind });
  }

  result(size, origin = `call ${this.callCount}`) {
    const bytes = new Uint8Array(size);
    this.results.push({ origin, bytes });
    return bytes;
  }

  setUserEvents() {
    for (const record of this.objects.values()) {
      if (record.kind !== 'userEvent') continue;
      c.clSetUserEventStatus(record.value, c.CL_COMPLETE);
      record.isSet = true;
    }
  }

  /** Lets held commands run, and waits for all. */
  settle() {
    this.setUserEvents();
    for (const { kind, value } of this.objects.values()) if (kind === 'queue') c.clFinish(value);
  }

  /** Adds the contents of all memory to the results, as far as the host may read it. */
  readEverything() {
    const { queue } = this;
    for (const { kind, value, size, extent, madeBy, references } of this.objects.values()) {
      if (references <= 0 || (kind !== 'buffer' && kind !== 'image')) continue;
      const host = this.result(size ?? HOST_SIZE, `the ${kind} of call ${madeBy}`);
      if (kind === 'buffer') c.clEnqueueReadBuffer(queue, value, 1, 0, size, host, 0, null, null);
      else c.clEnqueueReadImage(queue, value, 1, [0, 0, 0], extent, 0, 0, host, 0, null, null);
    }
  }

  /** A line for each array that reads have filled since the last time. Those of refused reads stay zero. */
  describeResults() {
    return this.results
      .splice(0)
      .filter(({ bytes }) => bytes.some(Boolean))
      .map(({ origin, bytes }) => {
        const digest = createHash('sha1').update(bytes).digest('hex').slice(0, 8);
        return `data of ${origin} => ${digest} starting ${Buffer.from(bytes.subarray(0, 48)).toString('hex')}\n`;
      })
      .join('');
  }

  releaseAll() {
    for (const { value, kind, references, context } of [...this.objects.values()].reverse()) {
      for (let count = 0; count < references; count++) {
        if (kind === 'svm') c.clSVMFree(context, value);
        else releasers[labelOf(value)]?.(value);
      }
    }
  }
}
