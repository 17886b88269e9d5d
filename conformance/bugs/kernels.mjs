// Kernels with one planted bug each. «wrong¦right» spells the bug and its correction, and "// here" marks each
// line that a report must name.
import cl from 'strictcl';
import { blankImage, readOnly, unwritten } from '../../harness/opencl.mjs';

const ints = (count) => Int32Array.from({ length: count }, (_, at) => at);
const floats = (count) => Float32Array.from({ length: count }, (_, at) => at + 1);
const twoGroups = { global: [32], local: [16] };

const outOfBounds = {
  'no guard for a rounded-up range': {
    args: () => [floats(30), 30],
    source: `kernel void scale(global float *data, int n) {
      int i = get_global_id(0);
      «¦if (i >= n) return;»
      data[i] = 2.0f * i; // here
    }`,
  },
  'loop bound off by one': {
    args: () => [floats(8), floats(32), 8],
    source: `kernel void total(global const float *weights, global float *out, int n) {
      float sum = 0;
      for (int k = 0; k «<=¦<» n; k++)
        sum += weights[k]; // here
      out[get_global_id(0)] = sum;
    }`,
  },
  'stencil reads before the start': {
    args: () => [floats(32), floats(32)],
    source: `kernel void difference(global const float *in, global float *out) {
      int i = get_global_id(0);
      out[i] = in[i] - in[«i - 1¦max(i - 1, 0)»]; // here
    }`,
  },
  'width and height swapped': {
    global: [8, 4],
    local: [4, 2],
    args: () => [floats(32), floats(32), 8, 4],
    source: `kernel void transpose(global const float *in, global float *out, int width, int height) {
      int x = get_global_id(0), y = get_global_id(1);
      out[x * «width¦height» + y] = in[y * width + x]; // here
    }`,
  },
  'vload offset counted in scalars': {
    args: () => [floats(128), floats(32)],
    source: `kernel void lengths(global const float *points, global float *out) {
      int i = get_global_id(0);
      float4 point = vload4(«4 * i¦i», points); // here
      out[i] = dot(point, point);
    }`,
  },
  'float3 taken for twelve bytes': {
    args: () => [floats(96)],
    source: `kernel void place(global float *points) {
      int i = get_global_id(0);
      «((global float3 *)points)[i] = (float3)(i)¦vstore3((float3)(i), i, points)»; // here
    }`,
  },
  'local tile without room for its halo': {
    args: () => [floats(32)],
    source: `kernel void halo(global float *data) {
      local float tile[«16¦17»];
      int l = get_local_id(0);
      if (l == 0) tile[0] = 0;
      tile[l + 1] = data[get_global_id(0)]; // here
      barrier(CLK_LOCAL_MEM_FENCE);
      data[get_global_id(0)] = tile[l];
    }`,
  },
  'global id into a local argument': {
    args: () => [floats(32), 64],
    source: `kernel void reverse(global float *data, local float *stage) {
      stage[«get_global_id(0)¦get_local_id(0)»] = data[get_global_id(0)]; // here
      barrier(CLK_LOCAL_MEM_FENCE);
      data[get_global_id(0)] = stage[15 - get_local_id(0)];
    }`,
  },
  'private array too short for a helper': {
    args: () => [ints(32)],
    source: `int split(int number, int *digits) {
      int count = 0;
      do digits[count++] = number % 2; // here
      while (number /= 2);
      return count;
    }
    kernel void leading(global int *data) {
      int digits[«4¦5»];
      int count = split(data[get_global_id(0)], digits);
      data[get_global_id(0)] = digits[count / 2];
    }`,
  },
  'constant table indexed past its end': {
    args: () => [ints(32)],
    source: `constant int days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    kernel void lookup(global int *months) {
      int i = get_global_id(0);
      months[i] = days[months[i] % 12« + 1¦»]; // here
    }`,
  },
  'atomic on a bin that does not exist': {
    args: () => [floats(32), ints(8)],
    source: `kernel void histogram(global const float *in, global int *bins) {
      int bin = in[get_global_id(0)] / 32 * 8;
      atomic_inc(&bins[«bin¦min(bin, 7)»]); // here
    }`,
  },
  'async copy counted in bytes': {
    args: () => [floats(32), floats(32)],
    source: `kernel void stage(global const float *in, global float *out) {
      local float tile[16];
      event_t done = async_work_group_copy(tile, in + 16 * get_group_id(0), «sizeof tile¦16», 0); // here
      wait_group_events(1, &done);
      out[get_global_id(0)] = tile[get_local_id(0)];
    }`,
  },
};

const misaligned = {
  'float4 at any float': {
    args: () => [floats(36), floats(32)],
    source: `kernel void window(global const float *in, global float *out) {
      int i = get_global_id(0);
      float4 four = «*(global const float4 *)(in + i)¦vload4(0, in + i)»; // here
      out[i] = four.x + four.y + four.z + four.w;
    }`,
  },
  'int after a one-byte tag': {
    args: () => [new Uint8Array(256)],
    source: `kernel void pack(global uchar *records) {
      global uchar *record = records + 8 * get_global_id(0);
      record[0] = 1;
      *(global int *)(record + «1¦4») = 1000; // here
    }`,
  },
};

const nullPointer = {
  'optional argument used unchecked': {
    args: () => [floats(32), null],
    source: `kernel void bias(global float *data, global const float *offsets) {
      int i = get_global_id(0);
      «¦if (offsets)»
        data[i] += offsets[i]; // here
    }`,
  },
  'search that finds nothing': {
    args: () => [ints(16), ints(32)],
    source: `global const int *find(global const int *keys, int key) {
      for (int k = 0; k < 16; k++) if (keys[k] == key) return keys + k;
      return 0;
    }
    kernel void gather(global const int *keys, global int *out) {
      global const int *found = find(keys, get_global_id(0));
      out[get_global_id(0)] = «*found¦found ? *found : -1»; // here
    }`,
  },
};

const readOnlyMemory = {
  'input used as scratch': {
    args: () => [readOnly(floats(32)), floats(32)],
    source: `kernel void square(global float *in, global float *out) {
      int i = get_global_id(0);
      out[i] = in[i] «*=¦*» in[i]; // here
    }`,
  },
};

const divergence = {
  'early return before a barrier': {
    args: () => [floats(32), 30],
    source: `kernel void first(global float *data, int n) {
      local float shared;
      int i = get_global_id(0);
      «if (i >= n) return;¦»
      if (get_local_id(0) == 0) shared = data[i];
      barrier(CLK_LOCAL_MEM_FENCE); // here
      if (i < n) data[i] = shared;
    }`,
  },
  'reduction whose idle half leaves the loop': {
    args: () => [floats(32), floats(2)],
    source: `kernel void reduce(global const float *in, global float *out) {
      local float sums[16];
      int l = get_local_id(0);
      sums[l] = in[get_global_id(0)];
      for (int step = 8; step > «l / 2¦0»; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE); // here
        if (l < step) sums[l] += sums[l + step];
      }
      if (l == 0) out[get_group_id(0)] = sums[0];
    }`,
  },
  'a barrier in each branch': {
    args: () => [floats(32)],
    source: `kernel void broadcast(global float *data) {
      local float shared;
      if (get_local_id(0) == 0) {
        shared = data[get_global_id(0)];
        «barrier(CLK_LOCAL_MEM_FENCE);¦» // here
      } «else¦»
        barrier(CLK_LOCAL_MEM_FENCE);
      data[get_global_id(0)] = shared;
    }`,
  },
};

const races = {
  'no barrier after filling a tile': {
    args: () => [floats(32)],
    source: `kernel void rotate_left(global float *data) {
      local float tile[16];
      int l = get_local_id(0);
      tile[l] = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      tile[l] = data[get_global_id(0)]; // here
      «¦barrier(CLK_LOCAL_MEM_FENCE);»
      data[get_global_id(0)] = tile[(l + 1) % 16]; // here
    }`,
  },
  'no barrier before refilling a tile': {
    args: () => [floats(64), floats(32)],
    source: `kernel void tiles(global const float *in, global float *out) {
      local float tile[16];
      int l = get_local_id(0);
      float sum = 0;
      for (int start = 0; start < 64; start += 16) {
        tile[l] = in[start + l]; // here
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++) sum += tile[k] * l; // here
        «¦barrier(CLK_LOCAL_MEM_FENCE);»
      }
      out[get_global_id(0)] = sum;
    }`,
  },
  'counter without atomics': {
    args: () => [ints(32), ints(4)],
    source: `kernel void count(global const int *in, global int *bins) {
      int bin = in[get_global_id(0)] % 4;
      «bins[bin]++¦atomic_inc(bins + bin)»; // here
    }`,
  },
  'stencil in place': {
    args: () => [floats(34), floats(34)],
    source: `kernel void smooth(global float *grid, global float *next) {
      int i = get_global_id(0) + 1;
      float mean = (grid[i - 1] + grid[i + 1]) / 2; // here
      «grid¦next»[i] = mean; // here
    }`,
  },
  'barrier trusted across groups': {
    args: () => [ints(32), ints(32)],
    source: `kernel void mirror(global int *stage, global int *out) {
      int i = get_global_id(0);
      stage[i] = i * i + 7; // here
      barrier(CLK_GLOBAL_MEM_FENCE);
      out[i] = stage[i ^ «31¦15»]; // here
    }`,
  },
  'barrier that fences the wrong memory': {
    args: () => [ints(32), ints(32)],
    source: `kernel void swap(global int *stage, global int *out) {
      int i = get_global_id(0);
      stage[i] = i * i + 7; // here
      barrier(«CLK_LOCAL_MEM_FENCE¦CLK_GLOBAL_MEM_FENCE»);
      out[i] = stage[i ^ 1]; // here
    }`,
  },
};

const uninitialised = {
  'sum that starts from nothing': {
    args: () => [floats(8), floats(32), 8],
    source: `kernel void total(global const float *in, global float *out, int n) {
      float sum«¦ = 0»;
      for (int k = 0; k < n; k++) out[get_global_id(0)] = sum += in[k]; // here
    }`,
  },
  'accumulating into a new buffer': {
    args: () => [floats(32), unwritten(128)],
    source: `kernel void accumulate(global const float *in, global float *out) {
      int i = get_global_id(0);
      out[i] «+=¦=» in[i]; // here
    }`,
  },
  'local tile only partly filled': {
    args: () => [floats(32), 30],
    source: `kernel void reverse(global float *data, int n) {
      local float tile[16];
      int i = get_global_id(0), l = get_local_id(0);
      if (i < n) tile[l] = data[i];
      «¦else tile[l] = 0;»
      barrier(CLK_LOCAL_MEM_FENCE);
      data[i] = tile[15 - l]; // here
    }`,
  },
  'struct field never set': {
    args: () => [floats(32)],
    source: `typedef struct { char tag; float weight, bias; } Unit;
    Unit make(float weight) {
      Unit unit;
      unit.weight = weight;
      «¦unit.bias = 0;»
      return unit;
    }
    kernel void apply(global float *data) {
      Unit unit = make(data[get_global_id(0)]);
      data[get_global_id(0)] = unit.weight + unit.bias; // here
    }`,
  },
};

const asyncCopies = {
  'copy given each work-item its own source': {
    args: () => [floats(64), floats(32)],
    source: `kernel void stage(global const float *in, global float *out) {
      local float tile[16];
      event_t done = async_work_group_copy(tile, in + «get_global_id(0)¦16 * get_group_id(0)», 16, 0); // here
      wait_group_events(1, &done);
      out[get_global_id(0)] = tile[15 - get_local_id(0)];
    }`,
  },
  'copy started by one work-item': {
    args: () => [floats(16), floats(32)],
    source: `kernel void stage(global const float *in, global float *out) {
      local float tile[16];
      event_t done = 0;
      «if (get_local_id(0) == 0)¦»
        done = async_work_group_copy(tile, in, 16, 0); // here
      wait_group_events(1, &done);
      out[get_global_id(0)] = tile[15 - get_local_id(0)];
    }`,
  },
  'wait behind the range guard': {
    args: () => [floats(16), floats(30), 30],
    source: `kernel void stage(global const float *in, global float *out, int n) {
      local float tile[16];
      event_t done = async_work_group_copy(tile, in, 16, 0);
      «if (get_global_id(0) >= n) return;¦»
      wait_group_events(1, &done); // here
      if (get_global_id(0) < n) out[get_global_id(0)] = tile[15 - get_local_id(0)];
    }`,
  },
  'barrier taken for a wait': {
    args: () => [floats(16), floats(32)],
    source: `kernel void stage(global const float *in, global float *out) {
      local float tile[16];
      event_t done = async_work_group_copy(tile, in, 16, 0);
      «barrier(CLK_LOCAL_MEM_FENCE)¦wait_group_events(1, &done)»;
      out[get_global_id(0)] = tile[15 - get_local_id(0)]; // here
      «wait_group_events(1, &done);¦»
    }`,
  },
  'wait for one of two events': {
    args: () => [floats(16), floats(16), floats(32)],
    source: `kernel void add(global const float *a, global const float *b, global float *out) {
      local float left[16], right[16];
      event_t done[2];
      done[0] = async_work_group_copy(left, a, 16, 0);
      done[1] = async_work_group_copy(right, b, 16, 0);
      wait_group_events(«1¦2», done);
      out[get_global_id(0)] = left[get_local_id(0)] + right[get_local_id(0)]; // here
    }`,
  },
  'tile cleared while it is filled': {
    args: () => [floats(16), floats(32)],
    source: `kernel void stage(global const float *in, global float *out) {
      local float tile[32];
      event_t done = async_work_group_copy(tile, in, 16, 0);
      tile[get_local_id(0)«¦ + 16»] = 0; // here
      wait_group_events(1, &done);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = tile[get_local_id(0)];
    }`,
  },
  'tile reused while it is stored': {
    args: () => [floats(64)],
    source: `kernel void emit(global float *out) {
      local float tile[16];
      event_t done = 0;
      for (int row = 0; row < 2; row++) {
        tile[get_local_id(0)] = row; // here
        barrier(CLK_LOCAL_MEM_FENCE);
        done = async_work_group_copy(out + 32 * get_group_id(0) + 16 * row, tile, 16, «done¦0»);
        «barrier(CLK_LOCAL_MEM_FENCE)¦wait_group_events(1, &done)»;
      }
      «wait_group_events(1, &done);¦»
    }`,
  },
  'last copy never waited for': {
    args: () => [floats(32)],
    source: `kernel void emit(global float *out) {
      local float tile[16];
      tile[get_local_id(0)] = 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      event_t done = async_work_group_copy(out + 16 * get_group_id(0), tile, 16, 0); // here
      «¦wait_group_events(1, &done);»
    }`,
  },
};

const picture = (channelType) => blankImage(channelType, { width: 8, height: 4 });
const perPixel = { global: [8, 4], local: [4, 2] };

const imageFormats = {
  'bytes of an integer image read as floats': {
    ...perPixel,
    args: () => [picture(cl.UNSIGNED_INT8), floats(32)],
    source: `kernel void reds(read_only image2d_t in, global float *out) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      out[8 * at.y + at.x] = «read_imagef¦read_imageui»(in, at).x; // here
    }`,
  },
  'unsigned labels written to a signed image': {
    ...perPixel,
    args: () => [picture(cl.SIGNED_INT16)],
    source: `kernel void label(write_only image2d_t out) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      «write_imageui(out, at, (uint4)at.x)¦write_imagei(out, at, (int4)at.x)»; // here
    }`,
  },
};

const imageBounds = {
  'neighbour read without a sampler': {
    ...perPixel,
    args: () => [picture(cl.FLOAT), floats(32)],
    source: `kernel void right(read_only image2d_t in, global float *out) {
      int x = get_global_id(0), y = get_global_id(1);
      out[8 * y + x] = read_imagef(in, (int2)(«x + 1¦min(x + 1, 7)», y)).x; // here
    }`,
  },
  'neighbour read with no addressing mode': {
    ...perPixel,
    args: () => [picture(cl.FLOAT), floats(32)],
    source: `constant sampler_t nearest = CLK_FILTER_NEAREST | «CLK_ADDRESS_NONE¦CLK_ADDRESS_CLAMP_TO_EDGE»;
    kernel void above(read_only image2d_t in, global float *out) {
      int x = get_global_id(0), y = get_global_id(1);
      out[8 * y + x] = read_imagef(in, nearest, (float2)(x + 0.5f, y - 0.5f)).x; // here
    }`,
  },
  'pixel written with x and y swapped': {
    ...perPixel,
    args: () => [picture(cl.UNORM_INT8)],
    source: `kernel void paint(write_only image2d_t out) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(out, «at.yx¦at», (float4)1); // here
    }`,
  },
};

const sampling = (channelType, sampler, read) => ({
  ...perPixel,
  args: () => [picture(channelType), floats(32)],
  source: `constant sampler_t sampler = ${sampler};
    kernel void sample(read_only image2d_t in, global float *out) {
      int x = get_global_id(0), y = get_global_id(1);
      out[8 * y + x] = ${read}.x; // here
    }`,
});

const samplers = {
  'integer image filtered': sampling(
    cl.UNSIGNED_INT8,
    'CLK_ADDRESS_CLAMP | «CLK_FILTER_LINEAR¦CLK_FILTER_NEAREST»',
    'read_imageui(in, sampler, (float2)(x, y))',
  ),
  'pixel numbers given to a normalised sampler': sampling(
    cl.FLOAT,
    '«CLK_NORMALIZED_COORDS_TRUE¦CLK_NORMALIZED_COORDS_FALSE» | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST',
    'read_imagef(in, sampler, (int2)(x, y))',
  ),
  'repeat without normalised coordinates': sampling(
    cl.FLOAT,
    '«CLK_NORMALIZED_COORDS_FALSE¦CLK_NORMALIZED_COORDS_TRUE» | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST',
    'read_imagef(in, sampler, (float2)(x, y) / 4)',
  ),
};

const kinds = {
  'out-of-bounds': outOfBounds,
  misaligned,
  'null pointer': nullPointer,
  'read-only': readOnlyMemory,
  'barrier divergence': divergence,
  'data race': races,
  uninitialised,
  'async copy': asyncCopies,
  'image format mismatch': imageFormats,
  'out-of-bounds image': imageBounds,
  'sampler mismatch': samplers,
};

/** Those that STRICTCL_CHECK=bounds is for. */
const BOUNDS_KINDS = ['out-of-bounds', 'null pointer', 'out-of-bounds image'];

export const plantedBugs = Object.entries(kinds).flatMap(([kind, cases]) =>
  Object.entries(cases).map(([name, { source, args, ...range }]) => {
    const version = (choice) => ({
      ...twoGroups,
      ...range,
      args: args(),
      source: source.replace(/«(.*?)¦(.*?)»/g, choice),
    });
    const lines = source.split('\n').flatMap((line, at) => (line.endsWith('// here') ? [at + 1] : []));
    if (lines.length === 0) throw new Error(`"${name}" marks no line.`);
    const isOfBounds = BOUNDS_KINDS.includes(kind);
    return { name, kind, isOfBounds, lines, wrong: () => version('$1'), right: () => version('$2') };
  }),
);
