import type { Location } from '../../diagnostics';
import type { Checker } from './checker';

export interface Packing {
  /** The most that a field is aligned to. */
  align: number;
  /** From `pack(push, label)`. */
  readonly label?: string;
}

/** Pragmas that mean nothing to the checker are ignored, as C says. */
export function applyPragma(checker: Checker, text: string, location: Location): void {
  const contraction = /^(?:OPENCL|STDC) FP_CONTRACT (ON|OFF|DEFAULT)$/.exec(text)?.[1];
  if (contraction) checker.contracts = contraction !== 'OFF';
  const packing = /^pack\((.*)\)$/.exec(text.replaceAll(' ', ''))?.[1];
  if (packing !== undefined) applyPacking(checker, packing, location);
}

/** pack([size]), or pack((push | pop) [, label] [, size]) */
function applyPacking({ packings, diagnostics }: Checker, operands: string, location: Location): void {
  const match = /^(?:(push|pop)(?:,([A-Za-z_]\w*))?(?:,|$))?(0|1|2|4|8|16)?$/.exec(operands);
  if (!match) {
    diagnostics.error(location, "expected '#pragma pack' parameter to be push, pop, 1, 2, 4, 8 or 16");
    return;
  }
  const [, action, label, size] = match;
  if (action === 'push') packings.push({ align: packings.at(-1)!.align, label });
  else if (action === 'pop') {
    const pushed = label ? packings.findLastIndex((entry) => entry.label === label) : packings.length - 1;
    if (pushed > 0) packings.length = pushed;
    else diagnostics.warning(location, "'#pragma pack(pop)' has no matching push");
  }
  if (size || !action) packings.at(-1)!.align = Number(size) || Infinity;
}
