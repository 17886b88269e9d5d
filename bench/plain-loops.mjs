// Some of the kernels as one would write them without OpenCL: loops over typed arrays, on one thread.
// Each takes its kernel's arguments, and then the global size.

/** Abramowitz and Stegun's 26.2.17, which is good to 7.5e-8. JavaScript has no `erfc`. */
function normalDistribution(x) {
  const t = 1 / (1 + 0.2316419 * Math.abs(x));
  const series =
    t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  const tail = (Math.exp(-0.5 * x * x) / Math.sqrt(2 * Math.PI)) * series;
  return x > 0 ? 1 - tail : tail;
}

/** A row at a time, so that the inner loop runs along memory. */
function multiply(a, b, c, n, alpha, beta) {
  const sums = new Float64Array(n);
  for (let row = 0; row < n; row++) {
    sums.fill(0);
    for (let k = 0; k < n; k++) {
      const factor = a[row * n + k];
      const start = k * n;
      for (let column = 0; column < n; column++) sums[column] += factor * b[start + column];
    }
    for (let column = 0, at = row * n; column < n; column++, at++)
      c[at] = alpha * sums[column] + beta * c[at];
  }
}

/** By the kernel's name in the set. */
export const plainLoops = {
  'vector add'(a, b, sum) {
    for (let at = 0; at < sum.length; at++) sum[at] = a[at] + b[at];
  },

  triad(a, b, c, scale) {
    for (let at = 0; at < a.length; at++) a[at] = b[at] + scale * c[at];
  },

  transpose(from, to, width, height) {
    for (let top = 0; top < height; top += 16) {
      for (let x = 0; x < width; x++) {
        for (let y = top; y < top + 16; y++) to[x * height + y] = from[y * width + x];
      }
    }
  },

  'tiled matrix product': (a, b, c, n) => multiply(a, b, c, n, 1, 0),
  'register-blocked product': (a, b, c, n) => multiply(a, b, c, n, 1, 0),
  'unrolled matrix product': multiply,

  'n-body'(bodies, moved, velocities, dt, softening) {
    for (let at = 0; at < bodies.length; at += 4) {
      const x = bodies[at];
      const y = bodies[at + 1];
      const z = bodies[at + 2];
      let ax = 0;
      let ay = 0;
      let az = 0;
      for (let other = 0; other < bodies.length; other += 4) {
        const dx = bodies[other] - x;
        const dy = bodies[other + 1] - y;
        const dz = bodies[other + 2] - z;
        const squared = dx * dx + dy * dy + dz * dz + softening;
        const pull = bodies[other + 3] / (squared * Math.sqrt(squared));
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
      }
      velocities[at] += ax * dt;
      velocities[at + 1] += ay * dt;
      velocities[at + 2] += az * dt;
      for (let axis = at; axis < at + 3; axis++) moved[axis] = bodies[axis] + velocities[axis] * dt;
      moved[at + 3] = bodies[at + 3];
    }
  },

  /** One pass in order. Each run of 256 values goes to the sum that the kernel gives it to. */
  reduction(values, length, sums) {
    sums.fill(0);
    for (let start = 0; start < length; start += 256) {
      let sum = 0;
      for (let at = start; at < start + 256; at++) sum += values[at];
      sums[(start >> 8) % sums.length] += sum;
    }
  },

  scan(values, sums, totals) {
    for (let block = 0, at = 0; block < totals.length; block++) {
      let sum = 0;
      for (const end = at + 512; at < end; at++) {
        sums[at] = sum;
        sum = (sum + values[at]) | 0;
      }
      totals[block] = sum;
    }
  },

  histogram(bytes, length, counts) {
    for (let at = 0; at < length; at++) counts[bytes[at]]++;
  },

  Mandelbrot(steps, [left, top], pixelSize, limit, [width, height]) {
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        const cx = left + column * pixelSize;
        const cy = top + row * pixelSize;
        let step = 0;
        for (let x = 0, y = 0; step < limit && x * x + y * y <= 4; step++) {
          const next = x * x - y * y + cx;
          y = 2 * x * y + cy;
          x = next;
        }
        steps[row * width + column] = step;
      }
    }
  },

  '2D stencil'(from, to, width, height) {
    for (let y = 1; y < height - 1; y++) {
      for (let at = y * width + 1, end = at + width - 2; at < end; at++) {
        to[at] = 0.6 * from[at] + 0.1 * (from[at - 1] + from[at + 1] + from[at - width] + from[at + width]);
      }
    }
  },

  'sparse matrix-vector'(starts, columns, values, x, y) {
    for (let row = 0; row < y.length; row++) {
      let sum = 0;
      for (let at = starts[row], end = starts[row + 1]; at < end; at++) sum += values[at] * x[columns[at]];
      y[row] = sum;
    }
  },

  'Black-Scholes'(prices, strikes, years, calls, puts, rate, volatility) {
    for (let at = 0; at < prices.length; at++) {
      const price = prices[at];
      const time = years[at];
      const spread = volatility * Math.sqrt(time);
      const d1 = (Math.log(price / strikes[at]) + (rate + 0.5 * volatility * volatility) * time) / spread;
      const n1 = normalDistribution(d1);
      const n2 = normalDistribution(d1 - spread);
      const discounted = strikes[at] * Math.exp(-rate * time);
      calls[at] = price * n1 - discounted * n2;
      puts[at] = discounted * (1 - n2) - price * (1 - n1);
    }
  },

  'uchar4 blur'(from, to, width, height) {
    const rounded = new Uint8ClampedArray(to.buffer);
    const pitch = 4 * width;
    for (let y = 0; y < height; y++) {
      const up = y > 0 ? -pitch : 0;
      const down = y < height - 1 ? pitch : 0;
      for (let x = 0, at = y * pitch; x < width; x++) {
        const left = x > 0 ? -4 : 0;
        const right = x < width - 1 ? 4 : 0;
        for (const end = at + 4; at < end; at++) {
          const above = from[at + up + left] + 2 * from[at + up] + from[at + up + right];
          const here = from[at + left] + 2 * from[at] + from[at + right];
          const below = from[at + down + left] + 2 * from[at + down] + from[at + down + right];
          rounded[at] = (above + 2 * here + below) / 16;
        }
      }
    }
  },

  'Sobel on single bytes'(from, to, width, height) {
    for (let y = 1; y < height - 1; y++) {
      for (let at = y * width + 1, end = at + width - 2; at < end; at++) {
        const above = at - width;
        const below = at + width;
        const falling = from[below + 1] - from[above - 1];
        const rising = from[above + 1] - from[below - 1];
        const across = falling + rising + 2 * (from[at + 1] - from[at - 1]);
        const down = falling - rising + 2 * (from[below] - from[above]);
        to[at] = Math.min(Math.abs(across) + Math.abs(down), 255);
      }
    }
  },
};

/** Stands in for a `KernelJob`, so that a kernel's plan gives its loop the same data. */
export class LoopJob {
  #loop;
  #args;
  #outputs = [];

  constructor(loop) {
    this.#loop = loop;
  }

  input(data) {
    return ['cl_mem', data];
  }

  output(initial) {
    this.#outputs.push(initial);
    return this.input(initial);
  }

  launch(_name, global, _local, ...args) {
    this.#args = [...args.map(([, value]) => value), global];
  }

  run(times) {
    for (let time = 0; time < times; time++) this.#loop(...this.#args);
  }

  results() {
    return this.#outputs;
  }

  release() {}
}
