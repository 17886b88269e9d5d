// Turns a plausible call into one with a mistake that a programmer could make.
import { labelOf } from './world.mjs';

const WRONG_ANYWHERE = [null, undefined, -1, 0.5, Number.NaN, 2 ** 53, 'text', true, {}, []];

function detached() {
  const bytes = new Uint8Array(16);
  structuredClone(bytes.buffer, { transfer: [bytes.buffer] });
  return bytes;
}

function spoil(w, value) {
  const { dice } = w;
  if (dice.chance(0.4)) return structuredClone(dice.pick(WRONG_ANYWHERE));
  if (typeof value === 'number') return dice.pick([0, value + 1, value - 1, 2 * value, BigInt(value)]);
  if (labelOf(value))
    return w.spare(
      'context',
      'buffer',
      'image',
      'sampler',
      'program',
      'kernel',
      'event',
      'commandBuffer',
      'launch',
    );
  if (ArrayBuffer.isView(value)) return dice.chance(0.5) ? detached() : value.subarray(0, value.length >> 1);
  if (Array.isArray(value) && value.length > 0 && dice.chance(0.8)) {
    const at = dice.below(value.length);
    return value.with(at, spoil(w, value[at]));
  }
  if (value?.constructor === Object) {
    const field = dice.pick(Object.keys(value));
    return { ...value, [field]: spoil(w, value[field]) };
  }
  return Array.isArray(value) ? value.slice(1) : null;
}

export function withMistake(w, args) {
  if (args.length === 0) return args;
  const at = w.dice.below(args.length);
  // What a call writes into a list is followed up by the episode, so such a list stays a list or goes.
  return args.with(at, args[at]?.receives ? w.dice.pick([null, 'text']) : spoil(w, args[at]));
}
