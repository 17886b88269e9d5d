import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { assertClose, largestDifference } from './compare.mjs';

const [WIDTH, HEIGHT] = [96, 64];
/** At the edges, darktable's own code and its kernels differ. */
const MARGIN = 8;
const TOLERANCE = 1 / 255;

/** PoCL 3.1 does not find the folder that darktable gives it with -I. Only PoCL reads this variable. */
const POCL_INCLUDE = { POCL_EXTRA_BUILD_FLAGS: '-I/usr/share/darktable/kernels' };

const isInner = (at, length) => at >= MARGIN && at < length - MARGIN;
const locate = (at) => [at % 3, Math.floor(at / 3) % WIDTH, Math.floor(at / 3 / WIDTH)];

const hex = (array) => Buffer.from(array.buffer).toString('hex');
const floats = (...values) => hex(Float32Array.from(values));
const integer = (value) => hex(Int32Array.of(value));

/** A sidecar holds the bytes of each module's parameter struct, in the layout of the given version. */
const MODULES = {
  exposure: { operation: 'exposure', version: 6, bytes: integer(0) + floats(0.01, 0.7, 50, -4) + integer(0) },
  sharpen: { operation: 'sharpen', version: 1, bytes: floats(2, 1.5, 0.5) },
  'local contrast': { operation: 'bilat', version: 3, bytes: integer(1) + floats(0.5, 0.5, 1, 0.5) },
  velvia: { operation: 'velvia', version: 2, bytes: floats(80, 1) },
  vibrance: { operation: 'vibrance', version: 2, bytes: floats(100) },
};

const sidecar = ({ operation, version, bytes }) => `<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="4"
  darktable:auto_presets_applied="1" darktable:history_end="1" darktable:iop_order_version="2">
<darktable:history><rdf:Seq>
<rdf:li darktable:num="0" darktable:operation="${operation}" darktable:enabled="1" darktable:modversion="${version}"
  darktable:params="${bytes}" darktable:multi_name="" darktable:multi_priority="0"/>
</rdf:Seq></darktable:history></rdf:Description></rdf:RDF></x:xmpmeta>`;

/** Waves of three colours under a chequer, as a portable float map. */
function picture() {
  const values = Float32Array.from({ length: 3 * WIDTH * HEIGHT }, (_, at) => {
    const [channel, x, y] = locate(at);
    return 0.25 + 0.12 * Math.sin(x / 9 + y / 13 + 2 * channel) + 0.15 * (((x >> 3) ^ (y >> 3)) & 1);
  });
  return Buffer.concat([Buffer.from(`PF\n${WIDTH} ${HEIGHT}\n-1.0\n`), Buffer.from(values.buffer)]);
}

const openclSettings = ({ DEVICE_NAME }) => [
  'opencl=true',
  // darktable disables a CPU device that it has no settings for. The eighth figure is "disabled".
  `cldevice_v4_${DEVICE_NAME.toLowerCase().replace(/[^a-z0-9]/g, '')}=0 0 0 16 16 128 0 0 1.0 0.0`,
  // No benchmark, which would turn OpenCL off on a slow device.
  'opencl_checksum=OFF',
  'opencl_device_priority=+0/+0/+0/+0/+0',
];

async function exportPicture({ path }, run, inputs, settings) {
  rmSync(path('result.pfm'), { force: true });
  const { output } = await run(
    [
      ...['darktable-cli', ...inputs, 'result.pfm', '--core', '-d', 'opencl', '-d', 'perf'],
      ...settings.flatMap((setting) => ['--conf', setting]),
    ],
    POCL_INCLUDE,
  );
  const bytes = Uint8Array.from(readFileSync(path('result.pfm')).subarray(-12 * WIDTH * HEIGHT));
  const values = new Float32Array(bytes.buffer).filter((_, at) => {
    const [, x, y] = locate(at);
    return isInner(x, WIDTH) && isInner(y, HEIGHT);
  });
  return { values, output };
}

async function checkModule(workspace, name) {
  const { path, run, runPlainly, device } = workspace;
  writeFileSync(path('picture.pfm'), picture());
  writeFileSync(path('edit.xmp'), sidecar(MODULES[name]));
  const inputs = ['picture.pfm', 'edit.xmp'];
  const unedited = await exportPicture(workspace, runPlainly, ['picture.pfm'], ['opencl=false']);
  const expected = await exportPicture(workspace, runPlainly, inputs, ['opencl=false']);
  assert.ok(
    largestDifference(expected.values, unedited.values) > 5 * TOLERANCE,
    'The module changes too little.',
  );
  const { values, output } = await exportPicture(workspace, run, inputs, openclSettings(device));
  const obstacles =
    output.match(/.*(failed to compile|discarding|insufficient|could not (build|create)).*/g) ?? [];
  assert.ok(output.includes('opencl is AVAILABLE'), `darktable turned OpenCL off. ${obstacles.join(' ')}`);
  assert.ok(output.includes(`processed \`${name}' on GPU`), 'darktable did not run the module with OpenCL.');
  assert.ok(!/processed `.*' on CPU/.test(output), 'darktable fell back to its own code.');
  assertClose(values, expected.values, TOLERANCE);
}

export const darktable = {
  name: 'darktable',
  title: 'darktable-cli',
  packages: ['darktable'],
  checked: `Exports through ${Object.keys(MODULES).length} modules, against the same without OpenCL`,
  checks: (workspace) =>
    Object.fromEntries(Object.keys(MODULES).map((name) => [name, () => checkModule(workspace, name)])),
};
