/** As measured on Mesa 25.0. */
import { parseLinkOptions } from '../../../compiler/options';
import { copyByWayOfTemporary, copyOnOwners } from './owners';
import { NO_QUIRKS, type Quirks } from './quirks';
import { imageToBufferStart, lastRowApart } from './rusticl-copies';

/** Options of clang whose value is the next word. */
const TAKING_A_WORD = ['-include', '-imacros', '-isystem', '-iquote', '-x', '-mllvm'];

export const RUSTICL_QUIRKS: Quirks = {
  ...NO_QUIRKS,
  garblesQuotes: true,
  cachesDespiteIncludes: true,
  hidesBadOptions: true,
  trialMayFail: false,
  // Each object gets the lowest version of SPIR-V that it needs, and only equal ones link. A signed sum needs the highest.
  objectPrelude: ['__attribute__((weak)) int __strictcl_version(int __x) { return __x + 1; }'],
  acceptableOptions(words, step, refuse) {
    // It ignores the options of a link, so nothing else would notice a bad one.
    if (step === 'link') parseLinkOptions(words.join(' '));
    // It takes any other word for a source file, and crashes.
    const stray = words.find((word, at) => !/^-./.test(word) && !TAKING_A_WORD.includes(words[at - 1] ?? ''));
    if (stray) refuse(`'${stray}' is not an option; put double quotes around a value that holds spaces`);
    return words;
  },
  // It adds a sub-buffer's offset twice in a copy to an image.
  restate: copyOnOwners,
  detour: (command, context) =>
    copyByWayOfTemporary(command, context) ?? lastRowApart(command) ?? imageToBufferStart(command, context),
};
