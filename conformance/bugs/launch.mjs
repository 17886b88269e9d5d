// Runs one version of a planted bug, and prints the report. Usage: INDEX wrong|right BUILD_OPTIONS
import { openDevice, reportOf } from '../../harness/opencl.mjs';
import { plantedBugs } from './kernels.mjs';

const [index, version, options] = process.argv.slice(2);
console.log(reportOf(openDevice(), { ...plantedBugs[index][version](), options }) ?? '');
