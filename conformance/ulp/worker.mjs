// Measures one function at a time in a child process. Doubles are compared with those of the second platform.
import cl from 'strictcl';
import { device, deviceInfo, deviceName } from '../../harness/device.mjs';
import { worstResult } from '../../harness/math/error.mjs';
import { evaluate } from '../../harness/math/evaluate.mjs';
import { functions } from '../../harness/math/functions.mjs';
import { inputsFor } from '../../harness/math/inputs.mjs';
import { serveJobs } from '../../harness/pool.mjs';

serveJobs(deviceName, ({ name, type, count }) => {
  const fn = functions.find((candidate) => candidate.name === name);
  const inputs = inputsFor(fn, type, count);
  const resultsOn = (someDevice) => evaluate(someDevice, type, [{ fn, inputs }])[0];
  const references = type === 'double' ? resultsOn(cl.getDeviceIDs(cl.getPlatformIDs()[1])[0]) : undefined;
  const keepsDenormals = type === 'double' || (deviceInfo('SINGLE_FP_CONFIG') & cl.FP_DENORM) !== 0;
  return worstResult(fn, type, inputs, resultsOn(device), { keepsDenormals, references });
});
