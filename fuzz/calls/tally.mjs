// Counts how much of the API a run has reached.
import cl from 'strictcl';
import c from 'strictcl/c';

export const entryPoints = [
  ...Object.keys(c).filter((name) => /^cl[A-Z]/.test(name)),
  ...Object.keys(cl).filter((name) => name.endsWith('Async')),
];

export class Tally {
  calls = 0;
  successes = 0;
  arraysCompared = 0;
  faults = [];
  #called = new Set();
  #succeeded = new Set();
  #statuses = new Set();

  /** Takes what `Comparison.run` gives. */
  add({ calls, arraysCompared, faults }) {
    this.calls += calls.length;
    this.arraysCompared += arraysCompared;
    this.faults.push(...faults);
    for (const { name, status } of calls) {
      this.#called.add(name);
      this.#statuses.add(status);
      if (status !== 'CL_SUCCESS') continue;
      this.successes++;
      this.#succeeded.add(name);
    }
  }

  describe() {
    const uncalled = entryPoints.filter((name) => !this.#called.has(name));
    const refused = entryPoints.filter((name) => this.#called.has(name) && !this.#succeeded.has(name));
    return [
      `${this.faults.length} faults`,
      `${this.calls} calls, ${this.successes} successful, with ${this.#statuses.size} different statuses`,
      `${this.arraysCompared} arrays compared`,
      `${this.#called.size} of ${entryPoints.length} functions called, ${this.#succeeded.size} with success`,
      ...(uncalled.length > 0 ? [`never called: ${uncalled.join(', ')}`] : []),
      ...(refused.length > 0 ? [`always refused: ${refused.join(', ')}`] : []),
    ].join('\n  ');
  }
}
