/** Vendors' options that only tune the code, or ask for reports and files. None changes what a kernel computes. */
import type { Diagnostic } from './diagnostics';

const FLAGS = [
  // NVIDIA
  /^-(cl-nv-verbose|nv-line-info|cl-nv-(maxrregcount|opt-level)=\d+|cl-nv-arch=\w+)$/,
  // AMD
  /^-(O[0-5sz]?|f(no-)?bin-(source|llvmir|amdil|hsail|exe)|save-temps(=.+)?)$/,
  // Intel
  /^-cl-intel-(greater-than-4GB-buffer-required|(128|256)-GRF-per-thread|enable-auto-large-GRF-mode|no-prera-scheduling|gtpin-rera)$/,
  // Arm
  /^-f((no-)?kernel-(vectorizer|unroller)|(kernel-(vectorizer|unroller)|register-allocation)=\w+)$/,
  // Qualcomm
  /^-qcom-(accelerate-16-bit(=\w+)?|sched-rule=\d+)$/,
];

/** These may have their value in the next word. */
const SPACED = /^-cl-nv-(maxrregcount|opt-level|arch)$/;

/** The words of the vendor's option that starts with `word`, or none. */
export function vendorOption(word: string, next = ''): string[] {
  const words = SPACED.test(word) ? [word, next] : [word];
  return FLAGS.some((pattern) => pattern.test(words.join('='))) ? words : [];
}

/** These stay warnings under `-Werror`, which is about the source. */
export const ignoredOptionWarnings = (ignored: readonly string[]): Diagnostic[] =>
  ignored.map((option) => ({
    severity: 'warning',
    message: `the option '${option}' is for a vendor's compiler, and has no effect here`,
    location: null,
  }));
