// Every exported name is kept for good, so none may appear or go by accident.
import cl from 'strictcl';
import algorithms from 'strictcl/algorithms';
import c from 'strictcl/c';
import compiler from 'strictcl/compiler';
import n3d from 'strictcl/node-3d';
import { expect, test } from 'vitest';
import { commandBufferCodes } from '../../scripts/entry-points/command-buffer-codes.mjs';
import { listedCodes } from '../../scripts/entry-points/listed-codes.mjs';

const entryPoints = Object.keys({ ...listedCodes, ...commandBufferCodes });
const shortened = (name) =>
  name.replace(/^cl(SVM|.)/, (_, start) => (start === 'SVM' ? start : start.toLowerCase()));
const dropIn = [
  ...entryPoints.map(shortened),
  'createSandbox',
  ...['buildProgramAsync', 'finishAsync', 'waitForEventsAsync', 'waitForRoomAsync', 'warmUpAsync'],
  ...['createFromGLBuffer', 'createFromGLRenderbuffer', 'createFromGLTexture'],
  ...['enqueueAcquireGLObjects', 'enqueueReleaseGLObjects'],
];

test('OpenCL 3.0 has 114 entry points', () => expect(Object.keys(listedCodes)).toHaveLength(114));

test.each([
  ['strictcl', cl, [...dropIn, 'releaseAll']],
  ['strictcl/node-3d', n3d, [...dropIn, 'createProgram', 'quickStart', 'Wrapper']],
  ['strictcl/c', c, [...entryPoints, 'getLastError', 'createSandbox']],
  [
    'strictcl/algorithms',
    algorithms,
    'compact dot exclusiveScan histogram inclusiveScan map mapReduce normal sort uniform'.split(' '),
  ],
  ['strictcl/compiler', compiler, ['createProgram', 'translate']],
])('%s exports these functions, and otherwise only constants', (_, api, expected) => {
  const { length } = Object.keys(api);
  const functions = Object.keys(api).filter((name) => typeof api[name] === 'function');
  const constants = Object.values(api).filter((value) => Object(value) !== value || value instanceof Error);
  expect(functions.sort()).toEqual(expected.sort());
  expect(constants).toHaveLength(length - functions.length);
});
