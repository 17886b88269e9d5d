// How much memory this process holds.
import { spawnSync } from 'node:child_process';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** More growth than this fails a run. */
export const MAX_GROWTH_MIB = 12;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** That of all threads, so the GPU worker's heap, Dawn and the drivers count. A GPU's own memory does not. */
export function residentMebibytes() {
  collectGarbage();
  return process.memoryUsage.rss() / 2 ** 20;
}

/** What all processes hold on NVIDIA's GPUs, or null without their tool. */
export function gpuMebibytes() {
  const query = ['--query-gpu=memory.used', '--format=csv,noheader,nounits'];
  const { status, stdout } = spawnSync('nvidia-smi', query, { encoding: 'utf8' });
  const amounts = status === 0 && stdout.match(/^\d+$/gm);
  return amounts ? amounts.reduce((sum, amount) => sum + Number(amount), 0) : null;
}
