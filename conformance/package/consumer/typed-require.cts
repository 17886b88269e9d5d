import cl = require('strictcl');

export const nameOf = (device: cl.DeviceHandle): string => cl.getDeviceInfo(device, cl.DEVICE_NAME);
