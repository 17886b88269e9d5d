// Moves a torch over a metal plate, by replaying a graph of 100 launches: node examples/heat-diffusion.mjs [FILE]
import { readFileSync, writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { Context } from 'strictcl/compute';
import { check, openDevice } from './support.mjs';

const [path = 'heat-diffusion.png'] = process.argv.slice(2);
const [width, height, rate] = [192, 128, 0.0625];
const torches = Array.from({ length: 12 }, (_, at) => {
  const angle = (at * Math.PI) / 6;
  return { at: [96 + 66 * Math.cos(angle), 64 + 40 * Math.sin(angle)], radius: 9, power: 1 };
});

const context = new Context(openDevice().context);
const queue = context.createQueue();
const source = readFileSync(new URL('kernels/heat.cl', import.meta.url), 'utf8');
const { heat, diffuse } = context.buildProgram(source, { defines: { WIDTH: width, HEIGHT: height } }).kernels;
let [now, next] = [0, 1].map(() => context.createBuffer(Float32Array, width * height));

// Four times over: one launch of the torch, and 24 steps of diffusion.
const recorder = queue.record();
const torch = recorder.parameter(torches[0]);
for (let launch = 0; launch < 100; launch++) {
  if (launch % 25 === 0) recorder.parallelFor([width, height], heat(now, torch));
  else {
    recorder.parallelFor([width, height], diffuse(now, next, rate));
    [now, next] = [next, now];
  }
}
const graph = recorder.finalize();

for (const place of torches) {
  torch.value = place;
  queue.replay(graph);
}
const hottest = await queue.reduce('max', now);
const plate = await queue.read(now);

const image = new PNG({ width, height });
const channel = (level) => 255 * Math.min(1, Math.max(0, level));
plate.forEach((temperature, i) => {
  const glow = 3 * Math.sqrt(temperature / hottest);
  image.data.set([channel(glow), channel(glow - 1), channel(glow - 2), 255], 4 * i);
});
writeFileSync(path, PNG.sync.write(image));
console.log(`Wrote ${path}`);

check('Heat diffusion', plate, simulate(), { tolerance: 1e-3 });

function simulate() {
  let [cells, spare] = [0, 1].map(() => new Float64Array(width * height));
  for (let launch = 0; launch < 100 * torches.length; launch++) {
    const { at, radius, power } = torches[Math.floor(launch / 100)];
    for (let y = 0, i = 0; y < height; y++) {
      for (let x = 0; x < width; x++, i++) {
        const across = cells[x > 0 ? i - 1 : i] + cells[x < width - 1 ? i + 1 : i];
        const along = cells[y > 0 ? i - width : i] + cells[y < height - 1 ? i + width : i];
        const change =
          launch % 25 === 0
            ? power * Math.max(0, 1 - ((x - at[0]) ** 2 + (y - at[1]) ** 2) / radius ** 2)
            : rate * (across + along - 4 * cells[i]);
        spare[i] = cells[i] + change;
      }
    }
    [cells, spare] = [spare, cells];
  }
  return cells;
}
