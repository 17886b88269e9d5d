/** Loads the two native addons: koffi and Dawn. */
import { dirname, join } from 'node:path';
import { runtimeRequire } from './location';

type Koffi = typeof import('koffi');

let koffi: Koffi | null | undefined;

export function loadKoffi(): Koffi {
  return runtimeRequire()('koffi');
}

/** Null where koffi cannot load. `webgpu` works without it, only more slowly. */
export function optionalKoffi(): Koffi | null {
  if (koffi === undefined) {
    try {
      koffi = loadKoffi();
    } catch {
      koffi = null;
    }
  }
  return koffi;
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

/** From where the `webgpu` package, at the exact version that we depend on, keeps it. */
export function loadDawnAddon(): unknown {
  const build = `${process.platform}-${process.platform === 'darwin' ? 'universal' : process.arch}`;
  const load = runtimeRequire();
  return load(join(dirname(load.resolve('webgpu')), 'dist', build, 'dawn.node'));
}
