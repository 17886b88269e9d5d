import cl, { type DeviceHandle, getDeviceInfo } from 'strictcl';
import c from 'strictcl/c';
import node3d from 'strictcl/node-3d';
import './compiler.mjs';
import './compute.mjs';
import { runJob } from './job.cjs';
import { nameOf } from './typed-require.cjs';

// @ts-expect-error: a name is a string
export const wrong = (device: DeviceHandle): number => getDeviceInfo(device, cl.DEVICE_NAME);

export const success: number = c.CL_SUCCESS + node3d.DEVICE_NAME;
console.log(cl.getDeviceIDs(cl.getPlatformIDs()[0]).map(nameOf), await runJob(cl));
