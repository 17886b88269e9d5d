// Runs jobs in child processes, so that a crash or a hang costs one job.
import { fork } from 'node:child_process';
import { stop, withProgress } from './command-line.mjs';

const KEPT_STDERR = 2000;

class Child {
  #process;
  #stderr = '';
  #deliver;
  ended = false;

  constructor(script, env) {
    this.#process = fork(script, {
      env: { ...process.env, ...env },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.#process.stderr.on('data', (text) => {
      this.#stderr = (this.#stderr + text).slice(-KEPT_STDERR);
    });
    this.#process.on('message', (message) => this.#deliver(message));
    this.#process.on('error', (error) => this.#fail(error.message));
    this.#process.on('close', (status, signal) =>
      this.#fail(`crashed (${signal ?? status})\n${this.#stderr}`),
    );
  }

  #fail(crash) {
    this.end();
    this.#deliver({ crash: crash.trim() });
  }

  /** Resolves to `{ result }` or `{ crash }`. */
  async receive(seconds) {
    const timer = setTimeout(() => this.#fail(`gave no answer within ${seconds} s`), seconds * 1000);
    const answer = await new Promise((resolve) => {
      this.#deliver = resolve;
    });
    clearTimeout(timer);
    return answer;
  }

  send(job) {
    this.#process.send(job);
  }

  end() {
    this.ended = true;
    this.#process.kill('SIGKILL');
  }
}

/**
 * @param script A module that calls `serveJobs`.
 * @returns The device that the children opened, and for each item `{ result }` or `{ crash }`.
 */
export async function runInChildren(script, items, { env, jobs, timeout }) {
  const answers = [];
  let device;
  let [next, done] = [0, 0];

  async function start() {
    const child = new Child(script, env);
    const greeting = await child.receive(timeout);
    device = greeting.result ?? stop(`No device could be opened: ${greeting.crash}`);
    return child;
  }

  async function work() {
    let child;
    while (next < items.length) {
      const index = next++;
      if (!child || child.ended) child = await start();
      child.send(items[index]);
      answers[index] = await child.receive(timeout);
      done++;
    }
    child?.end();
  }

  await withProgress(
    () => `${done} of ${items.length} on ${device}`,
    Promise.all(Array.from({ length: jobs }, work)),
  );
  return { device, answers };
}

export const chunks = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));

/** The child's side. An exception from `handle` ends the process, and so counts as a crash. */
export function serveJobs(deviceName, handle) {
  process.on('message', async (job) => process.send({ result: await handle(job) }));
  process.send({ result: deviceName });
}
