import { createRequire } from 'node:module';
import { transformSync } from 'esbuild';

/** The exports of a module that `strictcl types` printed. */
export function loadModule(typescript) {
  const module = { exports: {} };
  const { code } = transformSync(typescript, { loader: 'ts', format: 'cjs' });
  new Function('module', 'require', code)(module, createRequire(import.meta.url));
  return module.exports;
}
