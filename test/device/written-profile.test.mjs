import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../harness/strictcl-command.mjs';

const { strictcl, runScript, write } = scratchFolder();

const printAnswers = `
  const { deviceQueries } = require(${JSON.stringify(join(import.meta.dirname, '../../dist/spec/device-queries'))});
  const names = (pattern) => Object.keys(cl).filter((name) => pattern.test(name));
  const orStatus = (query) => { try { return query(); } catch (error) { return error.codeName; } };
  const devices = cl.getPlatformIDs().flatMap((platform) => cl.getDeviceIDs(platform));
  console.log(JSON.stringify(devices.map((device) => {
    const context = cl.createContext(null, [device]), answers = {};
    // Some drivers derive the sizes of memory from what is free at the moment.
    for (const name of Object.keys(deviceQueries).filter((name) => !/(MEM|ALLOC|MAX_BUFFER)_SIZE|CLOCK/.test(name)))
      answers[name] = orStatus(() => cl.getDeviceInfo(device, cl[name]));
    for (const type of names(/^MEM_OBJECT_IMAGE/))
      for (const access of names(/^MEM_(READ_WRITE|READ_ONLY|WRITE_ONLY)$/))
        answers[type + access] = cl.getSupportedImageFormats(context, cl[access], cl[type])
          .map((format) => [format.channel_order, format.channel_data_type])
          .filter(([order, data]) => order <= cl.ABGR && data <= cl.UNORM_INT_101010_2).sort();
    return answers;
  })));`;

test('under the profile that "info --json" writes, null answers as the device does', () => {
  const { status, stdout } = strictcl(['info', '--json']);
  expect(status).toBe(0);
  write('profile.json', stdout);
  const real = JSON.parse(runScript(printAnswers).stdout);
  const copy = runScript(printAnswers, { STRICTCL_BACKEND: 'null', STRICTCL_PROFILE: 'profile.json' });
  expect(Object.keys(real[0]).length).toBeGreaterThan(100);
  expect(JSON.parse(copy.stdout)).toEqual(real);
});
