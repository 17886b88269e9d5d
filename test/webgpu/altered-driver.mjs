// Vulkan drivers that wrap SwiftShader and change a part of its behaviour.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

/** Returns the environment in which Dawn runs on the driver in that C file. */
export function buildDriver(file) {
  const folder = mkdtempSync(join(tmpdir(), 'strictcl-driver-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [library, manifest] = [join(folder, 'driver.so'), join(folder, 'driver.json')];
  const real = JSON.parse(readFileSync(process.env.VK_DRIVER_FILES, 'utf8'));
  const swiftShader = resolve(dirname(process.env.VK_DRIVER_FILES), real.ICD.library_path);
  const source = fileURLToPath(new URL(file, import.meta.url));
  execFileSync('cc', ['-shared', '-fPIC', `-DSWIFTSHADER="${swiftShader}"`, '-o', library, source]);
  writeFileSync(manifest, JSON.stringify({ ...real, ICD: { ...real.ICD, library_path: library } }));
  return { VK_DRIVER_FILES: manifest, VK_ICD_FILENAMES: manifest };
}

export const canBuildDriver =
  process.env.STRICTCL_TEST_SETUP === 'swiftshader' && spawnSync('cc', ['--version']).status === 0;
