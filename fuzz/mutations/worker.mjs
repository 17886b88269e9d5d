// Tries batches of seeds. Dawn then judges the WGSL, without making a pipeline of it.
import { createRequire } from 'node:module';
import { serveJobs } from '../../harness/pool.mjs';
import { trial } from './trial.mjs';

const { openAdapter } = createRequire(import.meta.url)('../../dist/backends/webgpu/worker/adapter');
const { device, facts } = await openAdapter('');

async function complaintAbout(shaders) {
  for (const code of shaders) {
    device.pushErrorScope('validation');
    device.createShaderModule({ code });
    const error = await device.popErrorScope();
    if (error) return error.message;
  }
  return undefined;
}

async function measure(seed) {
  const before = process.cpuUsage();
  const shaders = [];
  const result = trial(seed, shaders);
  const { user, system } = process.cpuUsage(before);
  const megabytes = process.resourceUsage().maxRSS / 1024;
  const fault = result.fault ?? (await complaintAbout(shaders));
  return { ...result, fault, seconds: (user + system) / 1e6, megabytes };
}

serveJobs(facts.name, async (seeds) => {
  const results = [];
  for (const seed of seeds) results.push(await measure(seed));
  return results;
});
