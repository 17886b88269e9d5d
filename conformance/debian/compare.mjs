// Compares the memory that a kernel changed on two devices.

/** Wide enough for sums in another order and for `native_` functions. Integers must be equal. */
const RELATIVE_TOLERANCE = 1e-3;
const ABSOLUTE_TOLERANCE = 1e-4;

function agrees(actual, expected, isReal) {
  if (!isReal || !Number.isFinite(expected)) return Object.is(actual, expected);
  return Math.abs(actual - expected) <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * Math.abs(expected);
}

/** Both are lists of `{ name, before, after }`. Describes the first memory that differs, or gives null. */
export function findDifference(changed, reference) {
  for (const { name, before } of [...reference, ...changed]) {
    const [actual, expected] = [changed, reference].map(
      (list) => list.find((each) => each.name === name)?.after ?? before,
    );
    const isReal = before instanceof Float32Array || before instanceof Float64Array;
    const wrong = [...before.keys()].filter((at) => !agrees(actual[at], expected[at], isReal));
    const [first] = wrong;
    if (wrong.length > 0)
      return `${name}[${first}] is ${actual[first]}, not ${expected[first]} (${wrong.length} differ)`;
  }
  return null;
}
