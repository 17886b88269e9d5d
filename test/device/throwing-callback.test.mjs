import { expect, test } from 'vitest';
import { runRigScript } from '../support/rig-process.mjs';

const start = `
  const source = 'kernel void count(global int *total) { total[0]++; }';
  const thrower = (name) => () => { throw new Error(name); };
  function countOnce(rig) {
    const total = rig.buffer(Int32Array.of(41));
    const event = rig.launch(rig.kernel('count', [total]), [1], { event: true });
    return { total, event, read: () => rig.read(total, Int32Array, 1)[0] };
  }
  const rig = openRig(source);
  const { total, event } = countOnce(rig);`;

test("a callback's error ends the process like any uncaught one", () => {
  const { status, stderr } = runRigScript(
    `${start} cl.setEventCallback(event, cl.COMPLETE, thrower('mine'));`,
  );
  expect(status).toBe(1);
  expect(stderr).toContain('Error: mine');
});

test('once the errors are caught, later callbacks have run, and the old context and a new one work', () => {
  const { status, stdout, stderr } = runRigScript(`${start}
    const caught = [];
    process.on('uncaughtException', (error) => caught.push(error.message));
    cl.setEventCallback(event, cl.COMPLETE, thrower('event'));
    cl.setEventCallback(event, cl.COMPLETE, thrower('event again'));
    cl.buildProgram(cl.createProgramWithSource(rig.context, source), null, '', thrower('build'));
    cl.setMemObjectDestructorCallback(total, thrower('destructor'));
    cl.finish(rig.queue);
    cl.releaseMemObject(total);
    process.once('beforeExit', () => {
      console.log(JSON.stringify([caught.sort(), countOnce(rig).read(), countOnce(openRig(source)).read()]));
    });`);
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toEqual([['build', 'destructor', 'event', 'event again'], 42, 42]);
});
