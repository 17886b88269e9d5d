// Prints the first device of the back end that the environment names, as STRICTCL_PROFILE reads it.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const { startBackends } = require('../../dist/backends/registry');
const { CL } = require('../../dist/spec/constants');

const [platform] = startBackends();
const [device] = platform.devices;
const context = platform.createContext([device]);
const imageTypes = Object.keys(CL).flatMap((name) => (name.startsWith('MEM_OBJECT_IMAGE') ? [CL[name]] : []));
const accesses = [CL.MEM_READ_WRITE, CL.MEM_READ_ONLY, CL.MEM_WRITE_ONLY, CL.MEM_KERNEL_READ_AND_WRITE];
const imageFormats = (device.info.DEVICE_IMAGE_SUPPORT ? imageTypes : []).flatMap((type) =>
  accesses.flatMap((access) =>
    context.imageFormats(access, type).map((format) => ({ ...format, imageTypes: [type], flags: [access] })),
  ),
);
console.log(JSON.stringify({ info: platform.info, devices: [{ info: device.info, imageFormats }] }));
