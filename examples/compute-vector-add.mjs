import { Context } from 'strictcl/compute';

const context = new Context();
const queue = context.createQueue();
const { add } = context.buildProgram(`kernel void add(global float *a, global const float *b) {
  a[get_global_id(0)] += b[get_global_id(0)]; }`).kernels;
const [a, b] = [Float32Array.of(1, 2, 3), Float32Array.of(10, 20, 30)].map((v) => context.createBuffer(v));
queue.parallelFor(a.length, add(a, b));
console.log(await queue.read(a)); // Float32Array(3) [ 11, 22, 33 ]
