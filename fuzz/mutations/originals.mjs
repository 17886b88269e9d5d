// The project's own kernel files, and options under which all of them build.
import { readdirSync, readFileSync } from 'node:fs';

const FOLDERS = ['examples/kernels/', 'bench/kernels/'];

export const originalOptions = '-D TILE=16 -DWIDTH=32 -DHEIGHT=64 -DRADIUS=2 -DCALL=sincos(x,&other)';

export const originals = FOLDERS.flatMap((folder) => {
  const url = new URL(`../../${folder}`, import.meta.url);
  return readdirSync(url)
    .filter((name) => name.endsWith('.cl'))
    .sort()
    .map((name) => ({ name: folder + name, text: readFileSync(new URL(name, url), 'utf8') }));
});
