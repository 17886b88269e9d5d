// Runs what some passes left, through the JavaScript emitter but without the rest of the pipeline.
import { createContext, Script } from 'node:vm';
import { fromCompiler, run } from './run-pass.mjs';

const { FunctionEmitter } = fromCompiler('back/js/function');
const { helpers } = fromCompiler('back/js/helpers');
const { Tables } = fromCompiler('back/js/tables');
const { reachableFrom } = fromCompiler('ir/walk');

const [holder, callIt] = [createContext(), new Script('work()')];

/** A broken pass can leave a loop that never ends, which the test runner could not interrupt. */
function withDeadline(work) {
  holder.work = work;
  callIt.runInContext(holder, { timeout: 20_000 });
}

/** For a kernel that takes only buffers and has no barrier. Gives a function that runs one work-item on typed arrays. */
export function executable(...given) {
  const { entry, context } = run(...given);
  const functions = reachableFrom(entry);
  const tables = new Tables(context.kernel, {}, functions);
  const bodies = functions.map((fn) => new FunctionEmitter(fn, tables).emit());
  const regions = tables.regions.items;
  const code = `const { imul, fround } = Math, { ${Object.keys(helpers)} } = helpers;
    const intResults = new Int32Array(32), floatResults = new Float64Array(32);
    ${regions.map((_, n) => `const view${n} = views[${n}], readable${n} = view${n}.byteLength, writable${n} = readable${n};`).join('\n')}
    ${bodies.join('\n')}
    ${tables.nameOf(entry)}();`;
  const launch = new Function('helpers', 'runtime', 'views', code);
  const hasLoops = code.includes('for (;;)');
  const runtime = { fault: (_, offset) => new Error(`A bad access at offset ${offset}.`) };
  return (...arrays) => {
    const bytesOf = (region) => {
      if (region.kind === 'argument') return arrays[region.index];
      return region.contents ? context.layout.bytesOf(region) : new Uint8Array(region.size ?? 0);
    };
    const views = regions.map((region) => new DataView(bytesOf(region).buffer));
    const work = () => launch(helpers, runtime, views);
    if (hasLoops) withDeadline(work);
    else work();
    return [...arrays[0]];
  };
}
