import type { Location } from '../diagnostics';
import type { Checker } from './checker';

/** Pragmas that mean nothing to the checker are ignored, as C says. */
export function applyPragma(checker: Checker, text: string, location: Location): void {
  const contraction = /^(?:OPENCL|STDC) FP_CONTRACT (ON|OFF|DEFAULT)$/.exec(text)?.[1];
  if (contraction) checker.contracts = contraction !== 'OFF';
  const packing = /^pack\((.*)\)$/.exec(text.replaceAll(' ', ''))?.[1];
  if (packing !== undefined) applyPacking(checker, packing.split(','), location);
}

function applyPacking(
  { packings, diagnostics }: Checker,
  words: readonly string[],
  location: Location,
): void {
  const [first, last] = [words[0], words.at(-1)!];
  if (first === 'push') packings.push(packings.at(-1)!);
  else if (first === 'pop' && packings.length > 1) packings.pop();
  if (/^(1|2|4|8|16|)$/.test(last)) packings[packings.length - 1] = Number(last) || Infinity;
  else if (last !== 'push' && last !== 'pop') {
    diagnostics.error(location, "expected '#pragma pack' parameter to be push, pop, 1, 2, 4, 8 or 16");
  }
}
