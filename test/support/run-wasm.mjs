// Runs a kernel's WebAssembly on typed arrays, without a back end.
import { createRequire } from 'node:module';
import { createContext, Script } from 'node:vm';

const require = createRequire(import.meta.url);
const { Fixed, INPUT_SIZE, MAX_PAGES, OVERREACH } = require('../../dist/compiler/back/wasm/interface');
const { fmaDouble } = require('../../dist/compiler/ir/fma');

const memory = new WebAssembly.Memory({ initial: 1024, maximum: MAX_PAGES, shared: true });
const [bytes, view] = [new Uint8Array(memory.buffer), new DataView(memory.buffer)];
const [holder, callIt] = [createContext(), new Script('work()')];

/** A broken pass can leave a loop that never ends, which the test runner could not interrupt. */
function withDeadline(work) {
  holder.work = work;
  callIt.runInContext(holder, { timeout: 20_000 });
}

const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

/** For a kernel that takes only buffers. Gives a function that runs one group of `items` in a row, and updates the arrays. */
export function runnable(wasm, items = 1) {
  const fault = (site) => {
    throw new Error(`A bad ${wasm.sites[site].kind}.`);
  };
  const unexpected = () => {
    throw new Error('The kernel called a monitor.');
  };
  const host = {
    memory,
    fault,
    fma: fmaDouble,
    access: unexpected,
    notice: unexpected,
    declare: unexpected,
    meet: unexpected,
  };
  const { run } = new WebAssembly.Instance(new WebAssembly.Module(wasm.bytes), { host }).exports;

  return (...arrays) => {
    let end = Fixed.end + OVERREACH;
    const places = wasm.regions.map((region) => {
      const contents =
        region.kind === 'argument' ? bytesOf(arrays[region.index]) : wasm.constants.get(region);
      const place = { start: end, contents: contents ?? new Uint8Array(0) };
      bytes.set(place.contents, end);
      end += 256 * Math.ceil(place.contents.length / 256);
      return place;
    });
    const launch = { globalOffset: [0, 0, 0], numGroups: [1, 1, 1], workDim: [1] };
    const wordOf = ({ kind, slot, span, index, value, dimension }) =>
      ({
        base: () => places[slot].start,
        room: () => Math.max(0, places[slot].contents.length - span + 1),
        size: () => arrays[index].byteLength,
        frames: () => wasm.scratchSize,
        frameSize: () => wasm.frameSize,
        launch: () => (launch[value] ?? [items, 1, 1])[dimension],
      })[kind]();
    for (const [at, input] of wasm.inputs.entries())
      view.setUint32(Fixed.inputs + at * INPUT_SIZE, wordOf(input), true);
    bytes.set(wasm.vectors, Fixed.vectors);
    bytes.fill(0, end, end + wasm.scratchSize + items * wasm.frameSize);

    const work = () => run(end, 0, 0, 0, 1);
    if (wasm.cost.hasLoops) withDeadline(work);
    else work();
    for (const { start, contents } of places) contents.set(bytes.subarray(start, start + contents.length));
  };
}
