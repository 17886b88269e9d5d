import { readFileSync, writeFileSync } from 'node:fs';
import { assertClose } from './compare.mjs';

const KERNELS = `
  kernel void invert(write_only image2d_t target, uint frame, read_only image2d_t source) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(target, at, 1 - read_imagef(source, at));
  }
  kernel void ramp(write_only image2d_t target, uint frame) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(target, at, (float4)((at.x + 2 * at.y + frame) / 255.0f));
  }`;

const clip = (source, format = 'yuv444p') => `${source}=s=96x64:r=4:d=1,format=${format}`;
const PICTURE = `${clip('testsrc2')},noise=alls=20:allf=t`;
const BARS = clip('smptebars');
const map = (expression) => `${clip('color', 'gray16')},geq=${expression}`;
const SHARPEN = '0 -1 0 -1 5 -1 0 -1 0';
const CURVE = 'tonemap=reinhard:param=0.5:desat=0:peak=10';
const PALE = 'eq=contrast=0.3:brightness=-0.15:saturation=0.15';
const HDR = 'setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc:range=tv';

/**
 * By the name of the filter, less "_opencl". `software` is the reference, by default the filter of that name with the
 * same options. Where it is null, the reference is the same command on the system's driver. `margin` leaves out the
 * edges, which the two filters extend differently. `tolerance` is in steps of 8 bits.
 */
const FILTERS = {
  avgblur: { options: 'sizeX=2:sizeY=2', margin: 2, tolerance: 1 },
  boxblur: { options: '2:1', margin: 2, tolerance: 1 },
  colorkey: {
    options: 'red:0.3:0.2',
    inputs: [clip('testsrc2', 'rgba')],
    format: 'rgba',
    // The software filter measures the distance between colours differently.
    software:
      'geq=r=r(X\\,Y):g=g(X\\,Y):b=b(X\\,Y):a=clip((hypot(hypot(255-r(X\\,Y)\\,g(X\\,Y))\\,b(X\\,Y))/255-0.3)/0.2\\,0\\,1)*255:i=n',
    tolerance: 1,
  },
  convolution: { options: Array(3).fill(SHARPEN).join(':'), margin: 1 },
  deshake: { software: null, inputs: [`${PICTURE},scale=192:128`], tolerance: 2 },
  dilation: { margin: 1 },
  erosion: { margin: 1 },
  nlmeans: { options: 's=10:p=3:r=5', software: null, tolerance: 2 },
  overlay: {
    options: 'x=16:y=8',
    inputs: [PICTURE, `${BARS},scale=32:24`],
    software: 'overlay=16:8:format=yuv444',
  },
  pad: { options: '128:96:16:8:blue', inputs: [clip('testsrc2', 'rgba')], format: 'rgba' },
  prewitt: { margin: 1, tolerance: 1 },
  program: { options: 'source=kernels.cl:kernel=invert', software: 'geq=255-p(X\\,Y):i=n' },
  remap: {
    options: 'interp=near',
    inputs: [PICTURE, map('W-1-X'), map('H-1-Y')],
    software: 'remap',
  },
  roberts: { margin: 1, tolerance: 1 },
  sobel: { margin: 1, tolerance: 1 },
  tonemap: {
    options: `${CURVE}:t=bt709:m=bt709:p=bt709:r=tv:format=nv12`,
    // One frame, since later ones use a measured peak. It is smooth and pale, so nothing is out of gamut.
    inputs: [`testsrc2=s=96x64,trim=end_frame=1,scale=8:6,scale=96:64,${PALE},format=p010,${HDR}`],
    format: 'nv12',
    software: `zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709,tonemap=${CURVE},zscale=t=bt709:m=bt709:r=tv,format=yuv420p`,
    tolerance: 5,
  },
  transpose: { options: 'dir=clock' },
  unsharp: { options: 'lx=5:ly=5:la=1', software: null, tolerance: 1 },
  xfade: { options: 'transition=fade:duration=0.5:offset=0.25', inputs: [PICTURE, BARS], tolerance: 1 },
};

/** Resolves to the bytes of all frames. */
async function render({ path }, run, graph, device) {
  const hardware = graph.includes('opencl')
    ? ['-init_hw_device', `opencl=cl:${device}`, '-filter_hw_device', 'cl']
    : [];
  await run([
    ...['ffmpeg', '-y', '-v', 'warning', '-abort_on', 'empty_output', ...hardware],
    ...['-filter_complex', graph, '-f', 'rawvideo', 'frames'],
  ]);
  return readFileSync(path('frames'));
}

async function compareGraphs(workspace, graph, reference, tolerance) {
  const expected = await render(workspace, workspace.runPlainly, reference, '0.0');
  const frames = await render(
    workspace,
    workspace.run,
    graph,
    `,device_name='${workspace.device.DEVICE_NAME}'`,
  );
  assertClose(frames, expected, tolerance);
}

function checkFilter(workspace, name, filter) {
  const { options, inputs = [PICTURE], format = 'yuv444p', margin = 0, tolerance = 0 } = filter;
  const settings = options ? `=${options}` : '';
  const { software = name + settings } = filter;
  const graph = (upload, chain) =>
    inputs.map((input, at) => `${input}${upload}[in${at}];`).join('') +
    inputs.map((_, at) => `[in${at}]`).join('') +
    `${chain},format=${format},crop=iw-${2 * margin}:ih-${2 * margin}`;
  const accelerated = graph(',hwupload', `${name}_opencl${settings},hwdownload`);
  return compareGraphs(workspace, accelerated, software ? graph('', software) : accelerated, tolerance);
}

const checkSource = (workspace) =>
  compareGraphs(
    workspace,
    'openclsrc=source=kernels.cl:kernel=ramp:size=96x64:format=yuv444p:rate=4,hwdownload,format=yuv444p,trim=end_frame=4',
    `${clip('color')},geq=X+2*Y+N`,
    0,
  );

export const ffmpeg = {
  name: 'ffmpeg',
  title: 'FFmpeg',
  packages: ['ffmpeg'],
  checked:
    "The OpenCL filters, against software filters; `deshake`, `nlmeans` and `unsharp` against the system's driver",
  checks(workspace) {
    writeFileSync(workspace.path('kernels.cl'), KERNELS);
    // The frames that tonemap takes need two-channel images, which PoCL 3.1 lacks.
    const hasPairs = workspace.device.imageFormats.some(({ channelOrder }) => channelOrder === 'RG');
    const filters = Object.entries(FILTERS)
      .filter(([name]) => hasPairs || name !== 'tonemap')
      .map(([name, filter]) => [`${name}_opencl`, () => checkFilter(workspace, name, filter)]);
    return { ...Object.fromEntries(filters), openclsrc: () => checkSource(workspace) };
  },
};
