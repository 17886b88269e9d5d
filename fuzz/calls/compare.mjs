// Plays the same episodes on a setup and on its references, and finds where they part.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { requireSetup } from '../../harness/command-line.mjs';
import { probeSetup, setups } from '../../harness/setups.mjs';
import { kindOf } from './episodes.mjs';

const TIMEOUT_PER_EPISODE_MS = 30_000;
const script = (name) => fileURLToPath(new URL(name, import.meta.url));
// PoCL would compile a kernel anew for every local size.
const envOf = (setup) => ({ ...process.env, ...setups[setup], POCL_WORK_GROUP_SPECIALIZATION: '0' });

/** Another back end that runs kernels, where there is one. */
function kernelReferenceFor(setup) {
  if (setup === 'null') return setup;
  return setup === 'cpu' && probeSetup('native') ? 'native' : 'cpu';
}

export class Comparison {
  #folder;
  #runs = 0;
  #players;
  #keep;

  /** @param keep A folder for the logs of faulty episodes. */
  constructor(setup, { keep } = {}) {
    this.#keep = keep;
    requireSetup(setup);
    this.#folder = mkdtempSync(join(tmpdir(), 'strictcl-calls-'));
    this.kernelReference = kernelReferenceFor(setup);
    const env = envOf(setup);
    // `null` can have the optional features that no device at hand has, which lets their calls succeed.
    if (setup === 'null') env.STRICTCL_PROFILE ??= script('every-feature.json');
    const profile = join(this.#folder, 'profile.json');
    const info = [script('../../dist/cli/main.js'), 'info', '--json'];
    writeFileSync(profile, execFileSync(process.execPath, info, { env, stdio: 'pipe' }));
    this.#players = {
      tested: { name: setup, env },
      validating: { name: 'null', env: { ...envOf('null'), STRICTCL_PROFILE: profile } },
      computing: { name: this.kernelReference, env: envOf(this.kernelReference) },
    };
  }

  /** Gives the setup's `calls` as `{ name, status }`, the number of `arraysCompared`, and a text for each of `faults`. */
  async run(seeds) {
    const { tested, validating, computing } = this.#players;
    const seedsThat = (computes) => seeds.filter((seed) => kindOf(seed).computes === computes);
    const [ours, ...others] = await Promise.all([
      this.#playAll(tested, seeds),
      this.#playAll(validating, seedsThat(false)),
      this.#playAll(computing, seedsThat(true)),
    ]);
    const references = new Map(others.flat().map((episode) => [episode.seed, episode]));
    const faults = [...ours, ...references.values()].flatMap((episode) => episode.fault ?? []);
    let arraysCompared = 0;
    for (const episode of ours) {
      const { seed, lines } = episode;
      const reference = references.get(seed);
      const at = lines.findIndex((line, index) => parted(line, reference.lines[index]));
      if (at >= 0)
        faults.push(
          `seed ${seed}:\n  ${tested.name}: ${lines[at]}\n  ${reference.player}: ${reference.lines[at]}`,
        );
      if (this.#keep && (at >= 0 || episode.fault || reference.fault)) this.#save(episode, reference);
      const agreed = lines.slice(0, at >= 0 ? at : reference.lines.length);
      arraysCompared += agreed.filter((line) => line.startsWith('data')).length;
    }
    const calls = ours.flatMap(({ lines }) => lines.filter((line) => /^\d/.test(line)).map(outcomeOf));
    return { calls, arraysCompared, faults };
  }

  close() {
    rmSync(this.#folder, { recursive: true });
  }

  #save(episode, reference) {
    mkdirSync(this.#keep, { recursive: true });
    const start = join(this.#keep, `${episode.player}-${episode.seed}`);
    writeFileSync(`${start}.log`, episode.lines.join('\n'));
    writeFileSync(`${start}-reference.log`, reference.lines.join('\n'));
  }

  /** Gives `{ player, seed, lines, fault }` for each seed. After a crash, a new process goes on with the next. */
  async #playAll(player, seeds) {
    const episodes = [];
    while (episodes.length < seeds.length) {
      const left = seeds.slice(episodes.length);
      const { log, errors, ending } = await this.#play(player.env, left);
      const texts = log.split(/^episode \d+\n/m).slice(1);
      for (const [at, text] of (texts.length > 0 ? texts : ['']).entries()) {
        const lines = text.trimEnd().split('\n');
        const where = `seed ${left[at]} on ${player.name}`;
        const episode = { player: player.name, seed: left[at], lines };
        if (at >= texts.length - 1 && ending !== 0) {
          const what = ending === 'SIGKILL' ? 'hung' : `ended with ${ending}`;
          episode.fault = `${where} ${what} at ${lines.at(-1)}\n${errors.slice(-800)}`;
        } else if (lines.at(-1) !== 'clean-up => 0 objects left') episode.fault = `${where}: ${lines.at(-1)}`;
        episodes.push(episode);
      }
    }
    return episodes;
  }

  /** Through files, which keep every line of a process that crashes. */
  async #play(env, seeds) {
    const paths = ['log', 'errors'].map((suffix) => join(this.#folder, `${this.#runs++}.${suffix}`));
    const files = paths.map((path) => openSync(path, 'w'));
    const child = spawn(process.execPath, [script('play.mjs'), ...seeds], {
      env,
      stdio: ['ignore', ...files],
      timeout: (seeds.length + 2) * TIMEOUT_PER_EPISODE_MS,
      killSignal: 'SIGKILL',
    });
    const [status, signal] = await once(child, 'close');
    for (const file of files) closeSync(file);
    const [log, errors] = paths.map((path) => readFileSync(path, 'utf8'));
    return { log, errors, ending: signal ?? status };
  }
}

/** Of a line of data, the status is its digest. */
function outcomeOf(line) {
  return { name: /^[\d ]*([\w -]*)/.exec(line)[1], status: / => (\S+)/.exec(line)?.[1] };
}

/** A line without an outcome is a crash, which has its own report. */
function parted(line, other = '') {
  const [a, b] = [outcomeOf(line), outcomeOf(other)];
  return a.status !== undefined && b.status !== undefined && (a.name !== b.name || a.status !== b.status);
}
