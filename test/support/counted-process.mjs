// A new process that counts how often its own thread runs our compiler.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

const prelude = `import { createRequire } from 'node:module';
  import cl from 'strictcl';
  import { Context } from 'strictcl/compute';
  const compiler = createRequire(process.cwd() + '/')('./dist/backends/translating/compile');
  const counts = { follow: 0, emit: 0 };
  for (const name of Object.keys(counts)) {
    const counted = compiler[name];
    compiler[name] = (...args) => (counts[name]++, counted(...args));
  }`;

/** @param body Of an async function, whose result comes back beside the numbers of builds and translations. */
export async function inCountedProcess(body, env = {}, flags = []) {
  const script = `${prelude}
    const result = await (async () => { ${body} })();
    console.log(JSON.stringify({ result, builds: counts.follow, translations: counts.emit }));`;
  const child = spawn(process.execPath, [...flags, '--input-type=module', '-e', script], {
    env: { ...process.env, ...env },
  });
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** Flags for a process that may neither write nor start threads. */
export const ONLY_READING = [
  process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission',
  '--allow-fs-read=*',
];

const ROUNDS = process.env.STRICTCL_TEST_SETUP === 'native' ? 2 : 400;

/** A kernel that is too large to be translated on the calling thread. It maps each element as `mixed` does. */
export const mixer = (name = 'mix_up', key = 'KEY') => `kernel void ${name}(global uint *p) {
  uint x = p[get_global_id(0)];
  ${Array.from({ length: ROUNDS }, (_, round) => `x = (x ^ x >> 7) * ${2 * round + 3}u + ${key};`).join('\n')}
  p[get_global_id(0)] = x;
}`;

export function mixed(start, key) {
  let x = start;
  for (let round = 0; round < ROUNDS; round++) x = (Math.imul(x ^ (x >>> 7), 2 * round + 3) + key) >>> 0;
  return x;
}
