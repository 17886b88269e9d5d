// Makes up seeded arguments for a kernel of which only the signature is known.

import cl from 'strictcl';
import { arrayTypes } from '../../harness/array-types.mjs';

/** Ways to launch, tried in order. Every integer argument gets `integer`, since most are sizes. */
export const LAUNCHES = [
  { global: [16, 16], local: [8, 8], integer: 16 },
  { global: [64], local: [64], integer: 64 },
  { global: [16], local: [16], integer: 16 },
  { global: [16, 16], local: [8, 8], integer: 2 },
  { global: [64], local: [64], integer: 1 },
  { global: [1], local: [1], integer: 4 },
];

const BUFFER_SIZE = 65536;
const LOCAL_SIZE = 4096;
const IMAGE_SIDE = 32;
/** The work of a filter can grow with the fourth power of its radius. */
const RADIUS = 2;
const MAX_STRUCT_SIZE = 1024;

const isReal = (scalar) => scalar === 'float' || scalar === 'double';

/** Reals lie between 0.1 and 1. Wide integers stay below 16, since many are indices. */
function randomArray(scalar, length, seed) {
  const array = new arrayTypes[scalar](length);
  const range = array.BYTES_PER_ELEMENT === 1 ? 256 : 16;
  let state = Math.imul(seed + 1, 0x9e3779b1);
  for (let at = 0; at < length; at++) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const value = isReal(scalar) ? 0.1 + (0.9 * state) / 2 ** 32 : Math.floor((range * state) / 2 ** 32);
    array[at] = scalar.endsWith('long') ? BigInt(value) : value;
  }
  return array;
}

function parseTypeName(typeName) {
  const [, scalar, lanes] = /^([a-z]+)(\d*)\*?$/.exec(typeName.replace('unsigned ', 'u')) ?? [];
  return Object.hasOwn(arrayTypes, scalar) ? { scalar, lanes: Number(lanes) || 1 } : null;
}

function bufferArgument({ context, own }, typeName, seed) {
  const { scalar = 'float', lanes } = parseTypeName(typeName) ?? {};
  const before = randomArray(scalar, BUFFER_SIZE / arrayTypes[scalar].BYTES_PER_ELEMENT, seed);
  const memory = own('MemObject', cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, BUFFER_SIZE, before));
  function read(queue, after) {
    cl.enqueueReadBuffer(queue, memory, true, 0, BUFFER_SIZE, after);
    // A store may leave anything in the padding of a 3-vector.
    if (lanes === 3) for (let at = 3; at < after.length; at += 4) after[at] = before[at];
  }
  return { memory, before, read };
}

/** @param suffix Of the built-in that the kernel uses on the image, which the channel type must fit. */
function imageArgument({ context, own }, typeName, seed, suffix = 'f') {
  const [scalar, channel] = {
    f: ['float', cl.FLOAT],
    ui: ['uint', cl.UNSIGNED_INT32],
    i: ['int', cl.SIGNED_INT32],
  }[suffix];
  const dimensions = Number(/\d/.exec(typeName)[0]);
  const region = [1, 2, 3].map((axis) => (axis <= dimensions ? IMAGE_SIDE : 1));
  const [width, height, depth] = region;
  const before = randomArray(scalar, 4 * width * height * depth, seed);
  const format = { channel_order: cl.RGBA, channel_data_type: channel };
  const description = { type: cl[`MEM_OBJECT_IMAGE${dimensions}D`], width, height, depth };
  const memory = own('MemObject', cl.createImage(context, cl.MEM_COPY_HOST_PTR, format, description, before));
  return {
    memory,
    before,
    read: (queue, after) => cl.enqueueReadImage(queue, memory, true, [0, 0, 0], region, 0, 0, after),
  };
}

/** OpenCL does not tell the size of a struct or a typedef, so zeros of each size are offered until one fits. */
function setOpaqueValue(kernel, index) {
  for (let size = 1; ; size++) {
    try {
      return cl.setKernelArg(kernel, index, 'struct', new Uint8Array(size));
    } catch (error) {
      if (error.codeName !== 'CL_INVALID_ARG_SIZE' || size === MAX_STRUCT_SIZE) throw error;
    }
  }
}

function setValue(kernel, index, typeName, integer) {
  const { scalar, lanes } = parseTypeName(typeName) ?? {};
  if (!scalar) return setOpaqueValue(kernel, index);
  const values = isReal(scalar) ? [...randomArray(scalar, lanes, index)] : Array(lanes).fill(integer);
  return cl.setKernelArg(kernel, index, lanes > 1 ? scalar + lanes : scalar, lanes > 1 ? values : values[0]);
}

/** Sets every argument. Gives `{ name, before, read }` for each buffer and image. */
export function setArguments(scope, kernel, { integer, imageSuffixes = {} }) {
  const memories = [];
  for (let index = 0; index < cl.getKernelInfo(kernel, cl.KERNEL_NUM_ARGS); index++) {
    const [name, typeName, space] = ['NAME', 'TYPE_NAME', 'ADDRESS_QUALIFIER'].map((query) =>
      cl.getKernelArgInfo(kernel, index, cl[`KERNEL_ARG_${query}`]),
    );
    const isImage = /^image\dd_t$/.test(typeName);
    if (isImage || space === cl.KERNEL_ARG_ADDRESS_GLOBAL || space === cl.KERNEL_ARG_ADDRESS_CONSTANT) {
      const argument = isImage
        ? imageArgument(scope, typeName, index, imageSuffixes[index])
        : bufferArgument(scope, typeName, index);
      cl.setKernelArg(kernel, index, 'cl_mem', argument.memory);
      memories.push({ name, ...argument });
    } else if (typeName === 'sampler_t') {
      const sampler = cl.createSampler(scope.context, false, cl.ADDRESS_CLAMP_TO_EDGE, cl.FILTER_NEAREST);
      cl.setKernelArg(kernel, index, 'sampler_t', scope.own('Sampler', sampler));
    } else if (space === cl.KERNEL_ARG_ADDRESS_LOCAL) cl.setKernelArg(kernel, index, 'local', LOCAL_SIZE);
    else setValue(kernel, index, typeName, /radius/i.test(name) ? RADIUS : integer);
  }
  return memories;
}
