// Rows of refusals that many memory commands share.
import cl from 'strictcl';
import { openMemory } from './memory.mjs';

export const stranger = openMemory();

export function released(memory) {
  cl.releaseMemObject(memory);
  return memory;
}

export const queueRows = () => [
  ['INVALID_COMMAND_QUEUE', { queue: null }, /queue must be a command queue/],
  ['INVALID_EVENT_WAIT_LIST', { waitList: [null] }, /waitList\[0\]/],
  [
    'INVALID_CONTEXT',
    { waitList: [cl.createUserEvent(stranger.context)] },
    /waitList\[0\] belongs to another/,
  ],
];

export function blockingRow({ context }) {
  const failed = cl.createUserEvent(context);
  cl.setUserEventStatus(failed, -1);
  return ['EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST', { blocking: true, waitList: [failed] }, /set to -1/];
}

export const bufferRows = ({ buffer, image }, name) => [
  ['INVALID_MEM_OBJECT', { [name]: null }, /must be a memory object/],
  ['INVALID_MEM_OBJECT', { [name]: image() }, /must be a buffer, but is a 2D image/],
  ['INVALID_MEM_OBJECT', { [name]: released(buffer()) }, /released/],
  ['INVALID_CONTEXT', { [name]: stranger.buffer() }, /another context/],
];

export const imageRows = ({ buffer }, name) => [
  ['INVALID_MEM_OBJECT', { [name]: buffer() }, /must be an image, but is a buffer/],
  ['INVALID_CONTEXT', { [name]: stranger.image() }, /another context/],
];

export const sizeRows = (name, code = 'INVALID_VALUE') =>
  [Number.NaN, -1, 0.5, Infinity].map((value) => [
    code,
    { [name]: value },
    new RegExp(`${name} .* is ${value}`),
  ]);
