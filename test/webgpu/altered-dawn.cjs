// Preloaded into every thread of a test's process. In the GPU worker, it makes Dawn fail, or lack things, as the
// comma list in ALTERED_DAWN says.
const Module = require('node:module');
const { isMainThread } = require('node:worker_threads');

const wanted = process.env.ALTERED_DAWN.split(',');
/** Making a buffer of this size sets off a fault, so that the test chooses the moment. */
const TRIGGER_SIZE = 4208;

if (wanted.includes('no-koffi')) {
  const { require: load } = Module.prototype;
  Module.prototype.require = function (name) {
    if (name === 'koffi') throw new Error('koffi is absent');
    return load.call(this, name);
  };
}

if (wanted.includes('many-cores')) require('node:os').availableParallelism = () => 6;

const failingThread = isMainThread ? 'host' : 'worker';
if (wanted.includes(`${failingThread}-cannot-copy`)) {
  // The other side is slowed down, so that this one is sure to get a piece.
  alterCopies(() => {
    throw new Error('planted');
  });
} else if (wanted.some((name) => name.endsWith('-cannot-copy'))) {
  alterCopies(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5));
}

/** Calls `before` whenever this thread copies memory by its address. */
function alterCopies(before) {
  const koffi = require('koffi');
  const loadLibrary = (name) => ({
    func(declaration) {
      const call = koffi.load(name).func(declaration);
      return (...args) => {
        before();
        return call(...args);
      };
    },
  });
  const { require: load } = Module.prototype;
  Module.prototype.require = function (name) {
    return name === 'koffi' ? { ...koffi, load: loadLibrary } : load.call(this, name);
  };
}

function wrap(object, name, replacement) {
  const original = object[name];
  object[name] = function (...args) {
    return replacement.call(this, (...passed) => original.apply(this, passed), ...args);
  };
}

const plainCopy = (object) => {
  const copy = {};
  for (const key in object) copy[key] = object[key];
  return copy;
};

function alterAdapter(adapter) {
  const [info, limits] = [plainCopy(adapter.info), plainCopy(adapter.limits)];
  if (wanted.includes('hardware')) info.isFallbackAdapter = false;
  const features = new Set(adapter.features);
  if (wanted.includes('no-timestamps')) features.delete('timestamp-query');
  if (wanted.includes('no-subgroups')) features.delete('subgroups');
  async function requestDevice(description) {
    const device = await adapter.requestDevice(description);
    const fewer = { ...plainCopy(device.limits), maxImmediateSize: 0, maxStorageBuffersPerShaderStage: 3 };
    if (wanted.includes('low-limits')) Object.defineProperty(device, 'limits', { value: fewer });
    alterDevice(device);
    return device;
  }
  return { info, limits, features, requestDevice };
}

const faults = {
  'lose-device': (device) => device.destroy(),
  'invalid-call': (device) => device.createBuffer({ size: 4, usage: 0 }),
  throw() {
    throw new Error('planted');
  },
  'throw-later': () => setImmediate(faults.throw),
  exit: () => process.exit(),
  'exit-silently'() {
    process.removeAllListeners('exit');
    process.exit();
  },
};

/** Leaves timestamps at 0: all of them, or those of passes without a dispatch. */
function dropTimestamps(encoder) {
  wrap(encoder, 'beginComputePass', (begin, description) => {
    if (!description?.timestampWrites) return begin();
    const calls = [];
    const record = (name) => [name, (...args) => calls.push((pass) => pass[name](...args))];
    function end() {
      const pass = calls.length > 0 && !wanted.includes('zero-timestamps') ? begin(description) : begin();
      for (const call of calls) call(pass);
      pass.end();
    }
    return { ...Object.fromEntries(['setPipeline', 'dispatchWorkgroups'].map(record)), end };
  });
  return encoder;
}

function alterDevice(device) {
  if (wanted.includes('zero-timestamps') || wanted.includes('untimed-empty-passes'))
    wrap(device, 'createCommandEncoder', (create) => dropTimestamps(create()));
  wrap(device, 'createBuffer', (create, description) => {
    if (description.size === TRIGGER_SIZE) for (const name of wanted) faults[name]?.(device);
    return create(description);
  });
  wrap(device, 'createShaderModule', (create, { code }) =>
    create({ code: code.includes('1234567') && wanted.includes('bad-shader') ? `${code} planted` : code }),
  );
}

if (!isMainThread) {
  const { GPU } = require('webgpu').globals;
  wrap(GPU.prototype, 'requestAdapter', async (request, options) => alterAdapter(await request(options)));
}
