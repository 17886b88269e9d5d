// The back ends and drivers that tests, benchmarks and outside suites can run on.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

function lavapipeManifest() {
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');
  const prefix = process.env.STRICTCL_LAVAPIPE_PREFIX ?? join(cache, 'strictcl', 'lavapipe');
  const folder = [join(prefix, 'share/vulkan/icd.d'), '/usr/share/vulkan/icd.d'].find(existsSync) ?? prefix;
  const name = existsSync(folder) && readdirSync(folder).find((file) => file.startsWith('lvp_icd'));
  return join(folder, name || 'lvp_icd.json');
}

const onAdapter = (manifest) => ({
  STRICTCL_BACKEND: 'webgpu',
  VK_DRIVER_FILES: manifest,
  VK_ICD_FILENAMES: manifest,
});

/** The environment of each setup. `webgpu` is the adapter that a user would get, so the GPU where there is one. */
export const setups = {
  null: { STRICTCL_BACKEND: 'null' },
  cpu: { STRICTCL_BACKEND: 'cpu' },
  native: { STRICTCL_BACKEND: 'native' },
  swiftshader: onAdapter('/usr/lib/chromium/vk_swiftshader_icd.json'),
  lavapipe: onAdapter(lavapipeManifest()),
  webgpu: { STRICTCL_BACKEND: 'webgpu' },
};

/** The first device of a setup, as `{ name, isGpu }`, or null if the setup cannot start. */
export function probeSetup(name) {
  const script = `
    const cl = require('strictcl');
    const [device] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
    const isGpu = (cl.getDeviceInfo(device, cl.DEVICE_TYPE) & cl.DEVICE_TYPE_GPU) !== 0;
    console.log(JSON.stringify({ name: cl.getDeviceInfo(device, cl.DEVICE_NAME), isGpu }));`;
  const { status, stdout } = spawnSync(process.execPath, ['-e', script], {
    cwd: fileURLToPath(new URL('..', import.meta.url)),
    env: { ...process.env, ...setups[name] },
    encoding: 'utf8',
  });
  return status === 0 ? JSON.parse(stdout) : null;
}
