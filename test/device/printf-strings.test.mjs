// Strings that printf only finds at run time. Expected text is that of the C library's printf.
import { expect, test } from 'vitest';
import { openDevice } from '../../harness/opencl.mjs';
import { isNvidia, isRusticl } from '../support/drivers.mjs';
import { runRigScript } from '../support/rig-process.mjs';

const declarations = `
  constant char *constant NAMES[] = { "zero", "one", "", "seventeen" };
  constant char ROWS[2][6] = { "abc", "defgh" };
  constant struct { int code; constant char *text; } ERRORS[] = { { 4, "four" }, { 5, "five" } };
  constant char *nameOf(int n) { switch (n) { case 0: return "none"; case 1: return "single"; } return "many"; }
  void say(constant char *label, int value) { printf("%s=%d;", label, value); }
  void report(constant char *format, int n, constant char *text) { printf(format, n, text); }`;

function printed(body, items = 1) {
  const source = `${declarations} kernel void k(int one) { ${body} }`;
  const { status, stdout, stderr } = runRigScript(`
    const rig = openRig(${JSON.stringify(source)});
    rig.launch(rig.kernel('k', [1]), [${items}]);
    cl.finish(rig.queue);`);
  expect(status, stderr).toBe(0);
  return stdout;
}

const isNative = process.env.STRICTCL_TEST_SETUP === 'native';

// The specification only asks for literal strings. Rusticl aborts on others, and NVIDIA's driver refuses `report`.
const needsLiterals = isNative && [isRusticl, isNvidia].some((is) => is(openDevice()));
test.skipIf(needsLiterals)('strings pass through helpers and tables', () => {
  const text = printed(`
    say("a", 1); say("longer", 2); say(nameOf(one), 3);
    for (int i = one - 1; i < 4; i++) if (i != 2) printf("[%s]", NAMES[i]);
    printf("%s|%6s|%.2s|%d|%s;", ROWS[one], ROWS[one - 1], ERRORS[one].text, 7, "literal" + 3 * one);
    printf("%s;", one ? NAMES[one] : "other");`);
  expect(text).toBe('a=1;longer=2;single=3;[zero][one][seventeen]defgh|   abc|fi|7|eral;one;');
});

// The specification only asks for formats that are known at compile time.
test.skipIf(isNative)('so do formats', () => {
  const text = printed('report("%03d %s;", 5, NAMES[3]); report(one ? "%x:%4s" : "", 255, ROWS[0]);');
  expect(text).toBe('005 seventeen;ff: abc');
});

test.skipIf(isNative)('a string may be empty, null, private, or unended within its precision', () => {
  const text = printed(`
    char made[3] = { 'x', 'x' + one, 'z' };
    printf("[%s][%s][%.3s]", NAMES[2 * one], one ? 0 : NAMES[one], made);`);
  expect(text).toBe('[][(null)][xyz]');
});

test.skipIf(isNative)('a faulty format that is found at run time prints as it is written', () => {
  expect(printed('report("%n %99999d %d %s %d", 1, "a");')).toBe('%n %99999d 1 a %d');
});

test.skipIf(isNative)('records of many lengths stay whole', () => {
  const lines = printed(
    String.raw`printf("%s %s\n", NAMES[get_global_id(0) % 4], nameOf(get_global_id(0) % 4));`,
    200,
  );
  const expected = ['zero none', 'one single', ' many', 'seventeen many'].flatMap((line) =>
    Array(50).fill(line),
  );
  expect(lines.split('\n').slice(0, -1).sort()).toEqual(expected.sort());
});
