/** Random numbers from Philox4x32-10, of Salmon, Moraes, Dror and Shaw (SC 2011). Each counter gives 16 bytes of elements. */
import type { Submitter } from '../compute';
import { mismatch, requireOptions } from '../compute/checks';
import { isFloating } from '../compute/elements';
import { refusal } from '../compute/errors';
import { Parameter } from '../compute/parameter';
import { boxMullerSource } from './box-muller';
import type { Scalar } from './expression';
import { type Elements, type Job, type Span, submit } from './job';

/** Each is a whole number below 2^64. */
export interface RandomOptions {
  /** Philox's key. */
  readonly seed: Scalar;
  /** The high half of its counter. Streams do not overlap. */
  readonly stream?: Scalar | undefined;
  /** The low half of the first counter, which goes up by one for each 16 bytes. */
  readonly counter?: Scalar | undefined;
}

/** Fills with floating-point numbers from 0 up to, and without, 1, or with integers from the type's whole range. */
export function uniform<Submitted>(
  queue: Submitter<Submitted>,
  target: Span,
  options: RandomOptions,
  ...surplus: []
): Submitted {
  return submit(queue, 'uniform(queue, target, { seed, stream, counter })', surplus, (job) => {
    const to = job.use('write', target, 'target');
    generate(job, to, options, '', `for (uint k = 0; k < COUNT; k++) values[k] = ${uniformValue(to)};`);
  });
}

/** Fills with normal numbers of mean 0 and deviation 1. */
export function normal<Submitted>(
  queue: Submitter<Submitted>,
  target: Span<Float32Array | Float64Array>,
  options: RandomOptions,
  ...surplus: []
): Submitted {
  return submit(queue, 'normal(queue, target, { seed, stream, counter })', surplus, (job) => {
    const to = job.use('write', target, 'target');
    if (!isFloating(to.type))
      throw refusal(`target must hold floats or doubles, but holds the elements of ${to.type.name}`);
    const fill = 'for (uint k = 0; k < COUNT; k += 2) box_muller(WORD(k), WORD(k + 1), values + k);';
    generate(job, to, options, boxMullerSource(8 * to.type.BYTES_PER_ELEMENT), fill);
  });
}

function uniformValue({ scalar, type: { BYTES_PER_ELEMENT: size } }: Elements): string {
  if (scalar === 'float') return '(float)(WORD(k) >> 8) * 0x1p-24f';
  if (scalar === 'double') return '(double)(WORD(k) >> 11) * 0x1p-53';
  return size >= 4 ? 'WORD(k)' : `WORD(k / ${4 / size}) >> (k % ${4 / size} * ${8 * size})`;
}

function requireUlong(value: unknown, name: string): Scalar {
  if (value instanceof Parameter) return value;
  const isWhole = typeof value === 'bigint' ? value < 2n ** 64n : Number.isSafeInteger(value);
  if (isWhole && (value as number) >= 0) return value as Scalar;
  throw mismatch(name, 'a whole number from 0 up, or a BigInt below 2^64', value);
}

function generate(job: Job, to: Elements, options: RandomOptions, functions: string, fill: string): void {
  const {
    seed,
    stream = 0,
    counter = 0,
  } = requireOptions(options, 'the options object', ['seed', 'stream', 'counter']);
  const numbers = Object.entries({ seed, stream, counter }).map(([name, value]) => requireUlong(value, name));
  const count = 16 / to.type.BYTES_PER_ELEMENT;
  const { fill_random } = job.kernels<'fill_random'>(
    `#define Element ${to.scalar}${functions}`,
    `#define COUNT ${count}
    #define WORD(k) ${count === 2 ? 'upsample(words[2 * (k) + 1], words[2 * (k)])' : 'words[k]'}
    KERNEL fill_random(uint length, uint chunk, global Element *target, uint start, uint elements,
                       ulong seed, ulong stream, ulong counter) {
      CHUNK;
      for (uint block = first + item; block < end; block += GROUP) {
        ulong low = counter + block;
        uint a = low, b = low >> 32, c = stream, d = stream >> 32, key0 = seed, key1 = seed >> 32;
        for (uint step = 0; step < 10; step++, key0 += 0x9e3779b9u, key1 += 0xbb67ae85u) {
          uint next_a = mul_hi(0xcd9e8d57u, c) ^ b ^ key0, next_c = mul_hi(0xd2511f53u, a) ^ d ^ key1;
          b = 0xcd9e8d57u * c;
          d = 0xd2511f53u * a;
          a = next_a;
          c = next_c;
        }
        uint words[4] = { a, b, c, d };
        Element values[COUNT];
        ${fill}
        for (uint k = 0; k < COUNT; k++) {
          if (block * COUNT + k < elements) (target + start)[block * COUNT + k] = values[k];
        }
      }
    }`,
  );
  job.launch(fill_random, Math.ceil(to.length / count), [...to.args, to.length, ...numbers]);
}
