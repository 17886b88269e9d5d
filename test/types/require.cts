import cl = require('strictcl');

import algorithms = require('strictcl/algorithms');
import n3d = require('strictcl/node-3d');

export const { context }: n3d.TQuickStartResult = n3d.quickStart();
export const nameOf = (device: cl.DeviceHandle): string => cl.getDeviceInfo(device, cl.DEVICE_NAME);
// @ts-expect-error: a name is a string
export const wrong = (device: cl.DeviceHandle): number => cl.getDeviceInfo(device, cl.DEVICE_NAME);
export const options: algorithms.SortOptions = { descending: true };
export const { sort } = algorithms;
