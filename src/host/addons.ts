/** Loads the two native addons, koffi and Dawn, whose packages are optional dependencies. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runtimeRequire } from './location';

type Koffi = typeof import('koffi');

/** As read from the binaries of `webgpu`. docs/shipping.md has the same table. */
const dawnNeeds: Partial<Record<NodeJS.Platform, string>> = {
  linux:
    'On Linux it needs x64 or arm64, glibc 2.34 and the libstdc++ of GCC 12, as in Debian 12 and Ubuntu 22.04',
  darwin:
    'On macOS it needs version 26. For macOS 15, put "overrides": { "webgpu": "0.4.0" } in your package.json',
  win32: 'On Windows it needs x64 or arm64, and the Microsoft Visual C++ 2015-2022 Redistributable',
};

let koffi: Koffi | null | undefined;
let hasViews = false;

const firstLineOf = (error: unknown) => (error as Error).message.split('\n')[0];

/** The path of a package's entry point. */
function findPackage(name: string): string {
  try {
    return runtimeRequire().resolve(name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    throw new Error(
      `the optional package "${name}" is not installed. Install strictcl without --omit=optional. ` +
        'A bundle or an executable needs that package in a node_modules folder beside it, or above',
    );
  }
}

/** Throws an error that says why, and what to do. */
export function loadKoffi(): Koffi {
  if (koffi) return koffi;
  findPackage('koffi');
  try {
    koffi = runtimeRequire()('koffi') as Koffi;
  } catch (error) {
    const advice = 'Install strictcl again on this machine, with its optional dependencies';
    throw new Error(`koffi cannot load (${firstLineOf(error)}). ${advice}`);
  }
  // Tried with the load, as stopping the thread during either aborts the process.
  try {
    koffi.view(koffi.address(new Uint8Array(1)), 1);
    hasViews = true;
  } catch {}
  return koffi;
}

/** Null where koffi cannot load. `webgpu` works without it, only more slowly. */
export function optionalKoffi(): Koffi | null {
  try {
    return koffi === undefined ? loadKoffi() : koffi;
  } catch {
    koffi = null;
    return null;
  }
}

/** Whether `koffi.view` works. Electron allows no ArrayBuffer over memory that V8 did not allocate. */
export function canViewMemory(): boolean {
  return optionalKoffi() !== null && hasViews;
}

/** Each time that Node opens koffi's addon, it makes an instance with settings and stacks of its own. */
export function secondKoffiInstance(first: Pick<Koffi, 'config'>): Pick<Koffi, 'config' | 'load'> {
  const addon = Object.values(runtimeRequire().cache).find(
    (loaded) => loaded?.filename?.endsWith('.node') && loaded.exports.config === first.config,
  );
  if (!addon) throw new Error("koffi is in use already, and its addon is not among Node's loaded modules");
  const instance = { exports: {} };
  process.dlopen(instance, addon.filename);
  return instance.exports as Koffi;
}

/** Throws an error that says why, and what the addon needs. */
export function loadDawnAddon(): unknown {
  const build = `${process.platform}-${process.platform === 'darwin' ? 'universal' : process.arch}`;
  const stem = join(dirname(findPackage('webgpu')), 'dist', build);
  // Where webgpu 0.6 and 0.4 keep it.
  const addon = [join(stem, 'dawn.node'), `${stem}.dawn.node`].find(existsSync);
  try {
    if (!addon) throw new Error(`it has no build for ${build}`);
    return runtimeRequire()(addon);
  } catch (error) {
    const needs = dawnNeeds[process.platform] ?? 'It needs Linux, macOS or Windows';
    throw new Error(`the "webgpu" package (Dawn) did not load: ${firstLineOf(error)}. ${needs}`);
  }
}
