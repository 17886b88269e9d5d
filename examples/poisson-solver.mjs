// Conjugate gradients for Poisson's equation on a square grid, in doubles. Only the matrix needs a kernel.
import { dot, map } from 'strictcl/algorithms';

export const source = `
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void laplacian(global const double *restrict u, global double *restrict result, int side) {
  int x = get_global_id(0), y = get_global_id(1), at = y * side + x;
  result[at] = 4 * u[at] - (x > 0 ? u[at - 1] : 0) - (x < side - 1 ? u[at + 1] : 0)
                         - (y > 0 ? u[at - side] : 0) - (y < side - 1 ? u[at + side] : 0);
}`;

const STEPS_PER_GRAPH = 10;

/** Gives a function that solves for a right-hand side of `side` × `side` values. */
export function createSolver(context, queue, side) {
  const { laplacian } = context.buildProgram(source).kernels;
  const [x, r, p, q] = [0, 1, 2, 3].map(() => context.createBuffer(Float64Array, side * side));
  // The scalars stay on the device, so the host waits only once for each graph.
  const [pq, ...squares] = [0, 1, 2].map(() => context.createBuffer(Float64Array, 1));
  // Past an exact solution, both of a quotient's parts are 0.
  const addScaled = (recorder, target, u, v, top, bottom, sign = 1) =>
    map(recorder, target, 'u + sign * top / fmax(bottom, DBL_MIN) * v', { u, v, top, bottom, sign });

  const recorder = queue.record();
  for (let step = 0; step < STEPS_PER_GRAPH; step++) {
    const [rr, next] = step % 2 === 0 ? squares : squares.toReversed();
    recorder.parallelFor([side, side], laplacian(p, q, side));
    dot(recorder, p, q, pq);
    addScaled(recorder, x, x, p, rr, pq);
    addScaled(recorder, r, r, q, rr, pq, -1);
    dot(recorder, r, r, next);
    addScaled(recorder, p, r, p, next, rr);
  }
  const graph = recorder.finalize();

  return async (b, { tolerance = 1e-10, mostSteps = 10 * side } = {}) => {
    queue.fill(x, 0);
    queue.copy(b, r);
    queue.copy(r, p);
    dot(queue, r, r, squares[0]);
    const [initial] = await queue.read(squares[0]);
    let steps = 0;
    for (let rr = initial; rr > tolerance ** 2 * initial && steps < mostSteps; steps += STEPS_PER_GRAPH) {
      queue.replay(graph);
      [rr] = await queue.read(squares[0]);
    }
    return { solution: await queue.read(x), steps };
  };
}
