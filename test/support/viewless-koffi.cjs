// Preloaded into every thread of a test's process. It makes `koffi.view` throw, as it does in Electron.
const Module = require('node:module');
const koffi = require('koffi');

function view() {
  throw new Error('External buffers are not allowed');
}
const { require: load } = Module.prototype;
Module.prototype.require = function (name) {
  return name === 'koffi' ? { ...koffi, view } : load.call(this, name);
};
