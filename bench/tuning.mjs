// Tuning cannot be seen from outside `webgpu`, except in its speed. This looks inside, to time both stages.
import { createRequire } from 'node:module';

const { Tuner } = createRequire(import.meta.url)('../dist/backends/webgpu/launch/tuner');
const { find } = Tuner.prototype;

function whileFinding(replacement, work) {
  Tuner.prototype.find = replacement;
  try {
    return work();
  } finally {
    Tuner.prototype.find = find;
  }
}

/** Does the work with plain variants alone. */
export const untuned = (work) => whileFinding(() => null, work);

/** Runs a job until its launches are tuned, or never will be. */
export function awaitTuning(job) {
  let isPending;
  function noting(...given) {
    const tuned = find.apply(this, given);
    isPending ||= tuned === undefined;
    return tuned;
  }
  do {
    isPending = false;
    whileFinding(noting, () => job.run(1));
  } while (isPending);
}
