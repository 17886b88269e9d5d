// cl_khr_fp16. Expected values come from the definition of binary16, worked out here in doubles, where they are exact.
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { openRig } from '../../harness/rig.mjs';

const rig = openRig();
const INFINITY = 0x7c00;

function decoded(bits) {
  const [field, fraction] = [(bits >> 10) & 31, bits & 1023];
  const special = fraction ? NaN : Infinity;
  const magnitude =
    field === 31 ? special : (field ? 1024 + fraction : fraction) * 2 ** (Math.max(field, 1) - 25);
  return bits & 0x8000 ? -magnitude : magnitude;
}

/** The nearest half, found by bisection. Infinity stands where 65536 would. */
function rounded(value) {
  if (Number.isNaN(value) || value === 0) return value;
  const size = (bits) => (bits === INFINITY ? 65536 : decoded(bits));
  let [low, high] = [0, INFINITY];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (size(middle) <= Math.abs(value)) low = middle;
    else high = middle;
  }
  const past = Math.abs(value) - (size(low) + size(high)) / 2;
  return Math.sign(value) * decoded(past > 0 || (past === 0 && low & 1) ? high : low);
}

const build = (source, options) =>
  rig.build(`#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n${source}`, options);

/** The halves that `statements` leave in `out`. */
function results(count, statements, { before = '', more = '', values = [], items = 1, options } = {}) {
  const program = build(`${before}\nkernel void k(global half *out${more}) { ${statements} }`, options);
  const out = rig.buffer(new Uint16Array(count));
  rig.launch(rig.kernel('k', [out, ...values], program), [items], {
    local: items < 64 ? [items] : undefined,
  });
  return [...rig.read(out, Uint16Array, count)].map(decoded);
}

describe.skipIf(!rig.info(cl.DEVICE_EXTENSIONS).includes('cl_khr_fp16'))('halves', () => {
  const COUNT = 4096;
  const scattered = (step) => Uint16Array.from({ length: COUNT }, (_, at) => Math.imul(at, step) >>> 16);
  const [xs, ys] = [scattered(0x9e3779b1), scattered(0x85ebca6b)];

  test.each([
    ['x + y', (x, y) => x + y],
    ['x - y', (x, y) => x - y],
    ['x * y', (x, y) => x * y],
    ['-x', (x) => -x],
    ['x += y', (x, y) => x + y],
    ['++x', (x) => x + 1],
    ['x * 3', (x) => x * 3],
    ['(float)x * (float)y * 0.25f', (x, y) => (x * y) / 4],
    ['(half)(x + y) - y', (x, y) => rounded(x + y) - y],
    ['((half4)(x, y, 1, 2) * (half4)(y)).x', (x, y) => x * y],
    ['fmin(x, y)', (x, y) => (Number.isNaN(x) ? y : Number.isNaN(y) ? x : Math.min(x, y))],
    [
      'isless(x, y) + 2 * isnormal(x)',
      (x, y) => (x < y) + 2 * (Number.isFinite(x) && Math.abs(x) >= 2 ** -14),
    ],
    ['(int)i * 17', (_x, _y, i) => i * 17],
  ])('%s is rounded to the nearest', (expression, exact) => {
    const got = results(
      COUNT,
      `size_t i = get_global_id(0); half x = xs[i], y = ys[i]; out[i] = (${expression});`,
      {
        more: ', global half *xs, global half *ys',
        values: [rig.buffer(xs), rig.buffer(ys)],
        items: COUNT,
      },
    );
    expect(got).toEqual([...xs].map((x, at) => rounded(exact(decoded(x), decoded(ys[at]), at))));
  });

  test('literals and constant expressions are rounded once', () => {
    const before = `constant half table[] = {0.1h, -2, 1.00048828125000000001h, 1.00048828125h, 0x1p-24h, 2048.0h + 1.0h,
      HALF_MAX, 65520, M_PI_H, !0.0h, (half)(int)-2.75h};`;
    expect(results(11, 'out[get_global_id(0)] = table[get_global_id(0)];', { before, items: 11 })).toEqual([
      1638 / 16384,
      -2,
      1 + 2 ** -10,
      1,
      2 ** -24,
      2048,
      65504,
      Infinity,
      3.140625,
      1,
      -2,
    ]);
  });

  test('negative zero is false, and equals zero', () => {
    const statements =
      'half z = -out[0]; out[0] = 2; if (z) out[0] = 1; out[1] = z == 0.0h; out[2] = !z; out[3] = z;';
    expect(results(4, statements)).toEqual([2, 1, 1, -0]);
  });

  test('fma rounds once', () => {
    // 3 * 683 is 2049, a tie between two halves, which the tiny addend breaks.
    const statements = `half x = out[0] + 3, tiny = out[0] + 0x1p-24h;
      out[0] = fma(x, 683.0h, tiny); out[1] = fma(x, 683.0h, -tiny); out[2] = fma(-x, 683.0h, -tiny);`;
    expect(results(3, statements)).toEqual([2050, 2048, -2050]);
  });

  test('conversions follow their modes', () => {
    const statements = `int n = 2049 + (int)out[0];
      vstore4((half4)(convert_half_rte(n), convert_half_rtp(n), convert_half_rtn(-n), convert_half_rtz(n * 99)), 0, out);
      out[4] = convert_char_sat(out[0]); out[5] = convert_int_rtn((half)-0.5f + out[5]);`;
    expect(results(6, statements)).toEqual([2048, 2050, -2050, 65504, 127, -1]);
  });

  test('they are arguments, and lie in structs and local memory', () => {
    const before = 'typedef struct { char tag; half scale; half2 pair; } Block;';
    const statements = `local Block blocks[2]; size_t i = get_local_id(0);
      blocks[i] = (Block){1, scale, pair + (half)i};
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = blocks[1 - i].scale * blocks[1 - i].pair.y + sizeof(Block);`;
    const values = [Uint16Array.of(0x3800), Uint16Array.of(0x3c00, 0x4200)]; // 0.5, and (1, 3)
    expect(results(2, statements, { before, more: ', half scale, half2 pair', values, items: 2 })).toEqual([
      10, 9.5,
    ]);
  });

  test('geometric functions take them and give them', () => {
    const statements = `half4 p = (half4)(3, 4, 0, 12) + out[0], q = (half4)(1, 2, 3, 0.5h);
      out[0] = dot(p.xz, q.yw); out[1] = dot(p.xy, q.xy); out[2] = dot(p.xyw, q.xyz); out[3] = dot(p, q);
      out[4] = sizeof(dot(p.x, q.x)); out[5] = length(p); out[6] = distance(p.xy, (half2)0);
      out[7] = cross(p, q).z; out[8] = normalize(p.yz).x;`;
    expect(results(9, statements)).toEqual([6, 11, 47, 17, 2, 13, 5, 2, 1]);
  });

  test('a call without halves does not turn to them', () => {
    const statements =
      'out[0] = sizeof(pow(2.0f, 2)); out[1] = sizeof(sqrt(out[1])); out[2] = sizeof(fmax(out[2], 0));';
    expect(results(3, statements)).toEqual([4, 2, 2]);
  });
});
