// The kernel files in six Debian packages, each with what its application adds before building it.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { includeOption, unpackPackage } from '../../harness/material.mjs';

const PYTHON = 'usr/lib/python3/dist-packages';
const SILX = `python3-silx/${PYTHON}/silx/resources/opencl`;
const KERNEL = /\b(__)?kernel\s+(__attribute__.*\s+)?void\b/;
const MISSING_HEADERS = fileURLToPath(new URL('include', import.meta.url));

/**
 * `embedded` kernels are strings inside executables. `incomplete` files do not compile by themselves with clang 15:
 * most lack a part that the application generates.
 */
const PACKAGES = {
  darktable: { folder: 'usr/share/darktable/kernels' },
  'ufo-filters-data': {
    folder: 'usr/share/ufo',
    fileOptions: {
      'bin-voxels.cl': '-DEDGE=2',
      'med-mad-reject-2d.cl': '-DBOXSIZE=3',
      'median.cl': '-DMEDIAN_BOX_SIZE=3',
    },
    incomplete: ['ocl-1liner-skel.cl'],
  },
  'python3-silx': {
    folder: `${PYTHON}/silx/resources/opencl`,
    fileOptions: {
      'convolution_textures.cl': '-DIMAGE_DIMS=2 -DFILTER_DIMS=2',
      'sparse.cl': '-DDTYPE=float -DIDX_DTYPE=int -DIMAGE_WIDTH=512',
      'preprocess.cl': '-DNIMAGE=65536',
    },
    prelude: (name) => (name === 'medfilt.cl' ? `${SILX}/bitonic.cl` : null),
  },
  'python3-pyfai': {
    folder: `${PYTHON}/pyFAI/resources/openCL`,
    options: '-DNIMAGE=65536 -DNBINS=1024 -DWORKGROUP_SIZE=64 -DNLUT=16 -DON_CPU=0',
    prelude: () => `${SILX}/doubleword.cl`,
    incomplete: [
      'ocl_bispev.cl',
      'ocl_hist_pixelsplit.cl',
      'ocl_histo.cl',
      'ocl_lut.cl',
      'ocl_lut_pixelsplit.cl',
      'ocl_lut_pixelsplit2.cl',
      'ocl_lut_pixelsplit3.cl',
      'ocl_lut_pixelsplit_test.cl',
      'reduction_test.cl',
    ],
  },
  'libgegl-0.4-0': {
    folder: 'usr/lib',
    embedded: true,
    incomplete: ['fir_ver_blur', 'cl_noise_hsv', 'cl_noise_hurl'],
  },
  clpeak: { folder: 'usr/bin', embedded: true },
};

export const PACKAGE_NAMES = Object.keys(PACKAGES);

function filesUnder(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile()).sort();
}

function plainSources(folder) {
  return filesUnder(folder)
    .filter((path) => path.endsWith('.cl'))
    .map((path) => ({ name: basename(path), folder: dirname(path), text: readFileSync(path, 'utf8') }));
}

/** Each distinct run of printable characters that holds a kernel, named after its first kernel. */
function embeddedSources(folder) {
  const runs = filesUnder(folder).flatMap(
    (path) => readFileSync(path, 'latin1').match(/[\t\n\r -~]{40,}/g) ?? [],
  );
  return [...new Set(runs)]
    .filter((text) => KERNEL.test(text))
    .map((text) => ({ name: /kernel\s+void\s+(\w+)/.exec(text)?.[1], folder, text }));
}

/** Unpacks what is missing under `root`, and gives `{ name, package, includeFolders, source, options }` for each file. */
export function findPrograms(root, names = PACKAGE_NAMES) {
  const needed = names.includes('python3-pyfai') ? [...names, 'python3-silx'] : names;
  for (const name of needed) unpackPackage(name, join(root, name));
  return names
    .map((name) => [name, PACKAGES[name]])
    .flatMap(([packageName, recipe]) =>
      (recipe.embedded ? embeddedSources : plainSources)(join(root, packageName, recipe.folder))
        .filter(({ name, text }) => KERNEL.test(text) && !recipe.incomplete?.includes(name))
        .map(({ name, folder, text }) => {
          const prelude = recipe.prelude?.(name);
          const options = [
            includeOption(folder),
            includeOption(MISSING_HEADERS),
            recipe.options,
            recipe.fileOptions?.[name],
          ];
          return {
            name: `${packageName}/${name}`,
            package: packageName,
            includeFolders: [folder, MISSING_HEADERS],
            source: prelude ? `${readFileSync(join(root, prelude), 'utf8')}\n#line 1\n${text}` : text,
            options: options.filter(Boolean).join(' '),
          };
        }),
    );
}
