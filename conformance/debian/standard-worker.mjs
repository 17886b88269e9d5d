// Translates the kernels of one file in a child process, and makes a pipeline of each.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { translate } from 'strictcl/compiler';
import { serveJobs } from '../../harness/pool.mjs';
import { refusalOf, requestStandardDevice } from '../../harness/standard-device.mjs';

const device = await requestStandardDevice();

function headersIn(folders) {
  const paths = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const sources = paths.filter((path) => /\.(h|cl)$/.test(path));
  return Object.fromEntries(sources.map((path) => [path, readFileSync(path, 'utf8')]));
}

async function judge(kernel) {
  const raised = Object.entries(kernel.requiredLimits).map((entry) => entry.join(' '));
  const own = raised.length > 0 ? await requestStandardDevice(kernel.requiredLimits).catch(String) : device;
  if (typeof own === 'string') return { status: 'REFUSED', reason: `the adapter lacks ${raised.join(', ')}` };
  const refusal = await refusalOf(own, kernel);
  if (own !== device) own.destroy();
  if (refusal) return { status: 'FAIL', reason: refusal };
  return raised.length > 0 ? { status: 'RAISED', reason: raised.join(', ') } : { status: 'ACCEPTED' };
}

serveJobs(device.adapterInfo.device, async ({ source, options, includeFolders }) => {
  const { signatures, kernels, log } = translate(source, { options, headers: headersIn(includeFolders) });
  if (signatures.length === 0 && log.includes('error:')) return [{ name: '', status: 'FAIL', reason: log }];
  const outcomes = [];
  for (const { name } of signatures) {
    const kernel = kernels.find((each) => each.name === name);
    const outcome = kernel ? await judge(kernel) : { status: 'REFUSED', reason: log };
    outcomes.push({ name, hasBarriers: kernel?.wgsl.includes('workgroupBarrier'), ...outcome });
  }
  return outcomes;
});
