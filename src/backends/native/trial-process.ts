/**
 * A program that may crash: loads the binary on its standard input. Its arguments are a platform, a device and PoCL's
 * cache.
 */

import { pathsUnder } from '../../host/files';
import { printAtOnce, receiveRun } from '../../host/subprocess';
import { CL } from '../../spec/constants';
import type { BackendDevice } from '../backend';
import { koffi } from './driver/koffi';
import { findPlatforms } from './platform';
import { TRIAL_PASSED, TRIAL_STARTED } from './programs/binary-trial';

const { args, input: bytes } = receiveRun();
const [platformName, deviceName, cache] = args as [string, string, string];
const isTheDevice = ({ info }: BackendDevice) => info.DEVICE_NAME === deviceName;
const platform = findPlatforms().find(
  ({ info, devices }) => info.PLATFORM_NAME === platformName && devices.some(isTheDevice),
)!;
const device = platform.devices.find(isTheDevice)!;
const context = platform.createContext([device]);
printAtOnce(TRIAL_STARTED);

context.thread.trustedBinaries.add(bytes);
const loaded = context.loadBinary(device, bytes);
const { program } =
  loaded.binaryType === CL.PROGRAM_BINARY_TYPE_EXECUTABLE
    ? context.build(device, { step: 'build', options: '', input: { kind: 'binary', bytes } })
    : context.build(device, { step: 'link', options: '-create-library', inputs: [loaded] });

// PoCL opens a kernel's machine code only at its first launch, and aborts if that fails.
for (const file of pathsUnder(cache)) {
  if (file.endsWith('.so')) koffi.load(file);
}
if (program || context.quirks.trialMayFail) printAtOnce(TRIAL_PASSED);
