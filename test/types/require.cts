import cl = require('strictcl');

export const nameOf = (device: cl.DeviceHandle): string => cl.getDeviceInfo(device, cl.DEVICE_NAME);
// @ts-expect-error: a name is a string
export const wrong = (device: cl.DeviceHandle): number => cl.getDeviceInfo(device, cl.DEVICE_NAME);
