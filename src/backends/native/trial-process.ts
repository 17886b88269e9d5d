/** A program that may crash: loads the binary on its standard input. Its arguments are a platform, a device and PoCL's cache. */
import { readdirSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import koffi from 'koffi';
import { CL } from '../../spec/constants';
import { findPlatforms } from './platform';
import { TRIAL_PASSED, TRIAL_STARTED, trustBinary } from './programs/binary-trial';

const [platformName, deviceName, cache] = process.argv.slice(2) as [string, string, string];
const bytes = readFileSync(0);
const device = findPlatforms()
  .filter(({ info }) => info.PLATFORM_NAME === platformName)
  .flatMap(({ devices }) => devices)
  .find(({ info }) => info.DEVICE_NAME === deviceName)!;
const context = device.platform.createContext([device]);
writeSync(1, TRIAL_STARTED);

trustBinary(bytes);
const loaded = context.loadBinary(device, bytes);
const { program } =
  loaded.binaryType === CL.PROGRAM_BINARY_TYPE_EXECUTABLE
    ? context.build(device, { step: 'build', options: '', input: { kind: 'binary', bytes } })
    : context.build(device, { step: 'link', options: '-create-library', inputs: [loaded] });

// PoCL opens a kernel's machine code only at its first launch, and aborts if that fails.
for (const file of readdirSync(cache, { recursive: true, encoding: 'utf8' })) {
  if (file.endsWith('.so')) koffi.load(join(cache, file));
}
if (program || device.platform.quirks.trialMayFail) writeSync(1, TRIAL_PASSED);
