// The time that a process spends in our compiler and its cache: with an empty cache, and after another has filled it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { summarise } from '../harness/measure.mjs';
import { open } from './devices.mjs';
import { KernelJob } from './kernel-job.mjs';
import { ownKernels as kernels } from './kernel-set.mjs';

const thisFile = fileURLToPath(import.meta.url);
const ROUNDS = 3;

function timeCompiler(backend) {
  const load = (name) => createRequire(import.meta.url)(`../dist/backends/translating/${name}`);
  let total = 0;
  function watch(owner, name) {
    const { value, get } = Object.getOwnPropertyDescriptor(owner, name);
    function timed(...args) {
      const start = performance.now();
      try {
        return (value ?? get).apply(this, args);
      } finally {
        total += performance.now() - start;
      }
    }
    Object.defineProperty(owner, name, value ? { value: timed } : { get: timed });
  }
  watch(load('program'), 'buildTranslated');
  for (const name of ['facts', 'translate']) watch(load('executable').KernelSource.prototype, name);
  const device = open(backend);
  for (const { path, options, plan, sizes } of kernels) {
    const job = new KernelJob(device, path, options);
    plan(job, sizes[1]);
    job.run(1);
    job.release();
  }
  return total;
}

export function cacheTimes(backends) {
  const rows = backends.map((backend) => {
    const rounds = Array.from({ length: ROUNDS }, () => {
      const env = { ...process.env, STRICTCL_BACKEND: backend, STRICTCL_CACHE: '1' };
      env.XDG_CACHE_HOME = mkdtempSync(join(tmpdir(), 'strictcl-'));
      const times = [0, 1].map(() => Number(execFileSync(process.execPath, [thisFile, backend], { env })));
      rmSync(env.XDG_CACHE_HOME, { recursive: true });
      return times;
    });
    const [theirs, ours] = [0, 1].map((at) => summarise(rounds.map((times) => times[at])));
    const name = `${kernels.length} programs on \`${backend}\`, in a second process`;
    return { name, against: 'The first', unit: 'ms', target: 0.2, ours, theirs };
  });
  return { device: 'the calling thread', rows };
}

if (process.argv[1] === thisFile) console.log(String(timeCompiler(process.argv[2])));
