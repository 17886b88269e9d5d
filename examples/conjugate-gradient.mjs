// Solves a linear system in doubles with strictcl/algorithms, and compares with the solution that it was made from.
import { Context } from 'strictcl/compute';
import { createSolver } from './poisson-solver.mjs';
import { check, openDevice, randomFloats } from './support.mjs';

const SIDE = 32;
const expected = Float64Array.from(randomFloats(SIDE * SIDE, 1));
const at = (x, y) => (Math.min(x, y) >= 0 && Math.max(x, y) < SIDE ? expected[y * SIDE + x] : 0);
const b = expected.map((own, index) => {
  const [x, y] = [index % SIDE, Math.floor(index / SIDE)];
  return 4 * own - at(x - 1, y) - at(x + 1, y) - at(x, y - 1) - at(x, y + 1);
});

const context = new Context(openDevice().context);
const solve = createSolver(context, context.createQueue(), SIDE);
const { solution, steps } = await solve(b, { tolerance: 1e-13 });
check(`Conjugate gradients, after ${steps} steps`, solution, expected, { tolerance: 1e-10 });
