/** A program that may crash: loads the PoCL binary on its standard input, for the device that its argument names. */
import { readdirSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import koffi from 'koffi';
import { CL } from '../../spec/constants';
import { openLoader } from './loader';
import { openPlatforms } from './platform';
import { TRIAL_PASSED, TRIAL_STARTED, trustPoclBinary } from './pocl-binary';

const bytes = readFileSync(0);
const device = openPlatforms(openLoader())
  .flatMap(({ devices }) => devices)
  .find(({ info, platform }) => platform.isPocl && info.DEVICE_NAME === process.argv[2])!;
const context = device.platform.createContext([device]);
writeSync(1, TRIAL_STARTED);

trustPoclBinary(bytes);
const loaded = context.loadBinary(device, bytes);
const { program } =
  loaded.binaryType === CL.PROGRAM_BINARY_TYPE_EXECUTABLE
    ? context.build(device, { step: 'build', options: '', input: { kind: 'binary', bytes } })
    : context.build(device, { step: 'link', options: '-create-library', inputs: [loaded] });

// PoCL opens a kernel's machine code only at its first launch, and aborts if that fails.
const cache = process.env.POCL_CACHE_DIR!;
for (const file of readdirSync(cache, { recursive: true, encoding: 'utf8' })) {
  if (file.endsWith('.so')) koffi.load(join(cache, file));
}
if (program) writeSync(1, TRIAL_PASSED);
