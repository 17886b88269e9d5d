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
  const features = wanted.includes('no-timestamps') ? new Set() : adapter.features;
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

function alterDevice(device) {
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
