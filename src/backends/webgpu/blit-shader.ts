/** The shaders for copies and fills that WebGPU's own commands cannot do, or do slowly. */
import type { PipelineDescription } from './protocol';

export const BLIT_GROUP_SIZE = 128;
export const PATTERN_BYTES = 128;
/** The parameters are three vectors of four words, and for a fill then the pattern. */
export const BLIT_PARAMETER_WORDS = 12;

/**
 * `within` copies between parts of one buffer, which WebGPU will not bind twice. `words` copies one long row of whole
 * words, as WebGPU's own command would.
 */
export type BlitKind = 'between' | 'within' | 'fill' | 'words';

/** With several loads under way for each invocation, words move as fast as vectors would, and need less alignment. */
export const wordsPerInvocation = (kind: BlitKind): number => (kind === 'words' ? 8 : 1);

/** The bytes for `word`, from byte `first` of it to before `last`. It lies `along` bytes into its row. */
const copiedValue = (load: (index: string) => string) => `
  let start = p.source.x + y * p.source.y + z * p.source.z + along;
  let shift = start % 4 * 8;
  var value = ${load('start / 4')} >> shift;
  if (start % 4 + last - first > 4) { value |= ${load('start / 4 + 1')} << (32 - shift); }
  value <<= first * 8;`;

const values: Record<Exclude<BlitKind, 'words'>, string> = {
  between: copiedValue((index) => `source[${index}]`),
  within: copiedValue((index) => `atomicLoad(&destination[${index}])`),
  fill: 'let value = p.pattern[word / 4 % 8][word % 4];',
};

const hasSource = (kind: BlitKind): boolean => kind === 'between' || kind === 'words';

function blitCode(kind: BlitKind): string {
  return `
struct Parameters {
  extent: vec4u, // width, height, depth, words per row
  destination: vec4u, // offset, row pitch, slice pitch
  source: vec4u,
  ${kind === 'fill' ? 'pattern: array<vec4u, 8>,' : ''}
}
@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> destination: array<${kind === 'words' ? 'u32' : 'atomic<u32>'}>;
${hasSource(kind) ? '@group(0) @binding(2) var<storage> source: array<u32>;' : ''}

@compute @workgroup_size(${BLIT_GROUP_SIZE})
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let index = id.y * groups.x * ${BLIT_GROUP_SIZE} + id.x;
  ${kind === 'words' ? copyWords() : writeWord(values[kind])}
}`;
}

function copyWords(): string {
  const steps = Array.from(
    { length: wordsPerInvocation('words') },
    (_, step) => `(first + ${step * BLIT_GROUP_SIZE})`,
  );
  return [
    `let lane = index % ${BLIT_GROUP_SIZE};`,
    `let first = (index - lane) * ${steps.length} + lane;`,
    ...steps.map((at, step) => `let word${step} = source[p.source.x / 4 + ${at}];`),
    ...steps.map(
      (at, step) => `if ${at} < p.extent.x / 4 { destination[p.destination.x / 4 + ${at}] = word${step}; }`,
    ),
  ].join('\n  ');
}

/** One word of a row, or the part of it that the row has. */
function writeWord(value: string): string {
  return `let row = index / p.extent.w;
  let y = row % p.extent.y;
  let z = row / p.extent.y;
  let rowStart = p.destination.x + y * p.destination.y + z * p.destination.z;
  let rowEnd = rowStart + p.extent.x;
  let word = rowStart / 4 + index % p.extent.w;
  if (z >= p.extent.z || word * 4 >= rowEnd) { return; }
  let first = max(word * 4, rowStart) - word * 4;
  let last = min(4, rowEnd - word * 4);
  let along = word * 4 + first - rowStart;
  ${value}
  if (last - first == 4) {
    atomicStore(&destination[word], value);
  } else {
    // Another row may own the rest of this word.
    let mask = ((1u << ((last - first) * 8)) - 1) << (first * 8);
    atomicAnd(&destination[word], ~mask);
    atomicOr(&destination[word], value & mask);
  }`;
}

export function blitPipeline(kind: BlitKind): PipelineDescription {
  const source = hasSource(kind) ? [{ binding: 2, writable: false }] : [];
  return {
    code: blitCode(kind),
    storage: [{ binding: 1, writable: true }, ...source],
    parameters: { binding: 0, size: BLIT_PARAMETER_WORDS * 4 + (kind === 'fill' ? PATTERN_BYTES : 0) },
    constants: null,
  };
}
