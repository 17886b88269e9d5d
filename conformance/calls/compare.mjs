// Plays the same episodes on a setup and on `null` with that setup's profile, and finds where they part.
import { execFileSync, spawn } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setups } from '../../test/support/setups.mjs';

export const CALLS_PER_EPISODE = 500;
const TIMEOUT_PER_EPISODE_MS = 30_000;
const script = (name) => fileURLToPath(new URL(name, import.meta.url));

export class Comparison {
  #folder = mkdtempSync(join(tmpdir(), 'strictcl-calls-'));
  #runs = 0;

  constructor(setup) {
    this.setup = setup;
    // PoCL would compile a kernel anew for every local size.
    this.env = { ...process.env, ...setups[setup], POCL_WORK_GROUP_SPECIALIZATION: '0' };
    const profile = join(this.#folder, 'profile.json');
    writeFileSync(
      profile,
      execFileSync(process.execPath, [script('../../dist/cli/main.js'), 'info', '--json'], {
        env: this.env,
        stdio: 'pipe',
      }),
    );
    this.nullEnv = { ...process.env, ...setups.null, STRICTCL_PROFILE: profile };
  }

  /** Gives the outcomes on the setup, as `{ name, status }`, and a line for each fault. */
  async run(firstSeed, count) {
    const [ours, reference] = await Promise.all([
      this.#play(this.setup, this.env, firstSeed, count),
      this.#play('null', this.nullEnv, firstSeed, count),
    ]);
    const faults = [...ours.faults, ...reference.faults];
    for (const [seed, lines] of ours.episodes) {
      const expected = reference.episodes.get(seed) ?? [];
      const at = lines.findIndex((line, index) => parted(line, expected[index]));
      if (at >= 0) faults.push(`seed ${seed}:\n  ${this.setup}: ${lines[at]}\n  null: ${expected[at]}`);
    }
    const outcomes = [...ours.episodes.values()]
      .flat()
      .filter((line) => /^\d/.test(line))
      .map(outcomeOf);
    return { outcomes, faults };
  }

  close() {
    rmSync(this.#folder, { recursive: true });
  }

  /** Through files, which keep every line of a process that crashes. */
  async #play(name, env, firstSeed, count) {
    const [log, errors] = ['log', 'errors'].map((suffix) => join(this.#folder, `${this.#runs++}.${suffix}`));
    const files = [log, errors].map((path) => openSync(path, 'w'));
    const args = [script('play.mjs'), firstSeed, count, CALLS_PER_EPISODE];
    const options = {
      env,
      stdio: ['ignore', ...files],
      timeout: (count + 2) * TIMEOUT_PER_EPISODE_MS,
      killSignal: 'SIGKILL',
    };
    const ending = await new Promise((resolve) =>
      spawn(process.execPath, args, options).on('close', (status, signal) => resolve(signal ?? status)),
    );
    for (const file of files) closeSync(file);

    const texts = readFileSync(log, 'utf8')
      .split(/^episode /m)
      .slice(1);
    const episodes = new Map(
      texts.map((text) => [Number.parseInt(text, 10), text.trimEnd().split('\n').slice(1)]),
    );
    const faults = [...episodes].flatMap(([seed, lines]) =>
      /^clean-up => -?[1-9]/.test(lines.at(-1)) ? [`seed ${seed} on ${name}: ${lines.at(-1)}`] : [],
    );
    if (ending !== 0) {
      const [seed, lines] = [...episodes].at(-1) ?? [firstSeed, []];
      const what = ending === 'SIGKILL' ? 'hung' : `ended with ${ending}`;
      faults.push(
        `seed ${seed} on ${name} ${what} at ${lines.at(-1)}\n${readFileSync(errors, 'utf8').slice(-800)}`,
      );
    }
    return { episodes, faults };
  }
}

function outcomeOf(line) {
  return { name: /^[\d ]*([\w -]*)/.exec(line)[1], status: / => (\S+)/.exec(line)?.[1] };
}

/** A line without an outcome is a crash, which has its own report. */
function parted(line, other = '') {
  const [a, b] = [outcomeOf(line), outcomeOf(other)];
  return a.status !== undefined && b.status !== undefined && (a.name !== b.name || a.status !== b.status);
}
