// An HTTP service that blurs images, and never keeps its event loop waiting for the device.
//   node examples/image-service.mjs 8080
//   curl --data-binary @in.rgba -o out.rgba 'localhost:8080/?width=1024&height=1024&radius=8'
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { Context } from 'strictcl/compute';

const LIMITS = { width: 2048, height: 2048, radius: 32 };
const source = readFileSync(new URL('kernels/blur.cl', import.meta.url), 'utf8');
const context = new Context();
const programs = new Map();

function programFor(radius) {
  if (!programs.has(radius))
    programs.set(radius, context.buildProgramAsync(source, { defines: { RADIUS: radius } }));
  return programs.get(radius);
}

async function blurred(pixels, { width, height, radius }, signal) {
  const { blur } = (await programFor(radius)).kernels;
  // A queue of its own keeps a request from waiting behind another's compilation.
  const queue = context.createQueue();
  const buffers = [];
  try {
    await queue.waitForRoom(2 * pixels.length, { signal });
    buffers.push(context.createBuffer(pixels));
    buffers.push(context.createBuffer(Uint8Array, pixels.length));
    const [image, rows] = buffers;
    queue.parallelFor([width, height], blur(image, rows, [1, 0]));
    queue.parallelFor([width, height], blur(rows, image, [0, 1]));
    return await queue.read(image, { signal });
  } finally {
    for (const owned of [...buffers, queue]) owned.dispose();
  }
}

/** Null if a setting is missing or out of range. */
function settingsOf(request) {
  const query = new URLSearchParams(request.url.split('?')[1]);
  const entries = Object.keys(LIMITS).map((name) => [name, Number(query.get(name))]);
  const fits = ([name, value]) => Number.isInteger(value) && value >= 1 && value <= LIMITS[name];
  return entries.every(fits) ? Object.fromEntries(entries) : null;
}

async function serve(request, response) {
  const settings = settingsOf(request);
  if (!settings || Number(request.headers['content-length']) !== 4 * settings.width * settings.height) {
    const limits = JSON.stringify(LIMITS);
    response.writeHead(400).end(`Send 4 bytes for each pixel, and settings from 1 up to ${limits}.\n`);
    return;
  }
  const departure = new AbortController();
  response.on('close', () => departure.abort());
  const pixels = new Uint8Array(4 * settings.width * settings.height);
  let received = 0;
  for await (const chunk of request) {
    pixels.set(chunk, received);
    received += chunk.length;
  }
  response.end(await blurred(pixels, settings, departure.signal));
}

const server = createServer((request, response) =>
  serve(request, response).catch((error) => {
    if (response.closed) return;
    console.error(error);
    response.writeHead(500).end();
  }),
);
server.listen(Number(process.argv[2] ?? 0), 'localhost', () =>
  console.log(`Blurring on ${context.deviceName}, at http://localhost:${server.address().port}/`),
);
