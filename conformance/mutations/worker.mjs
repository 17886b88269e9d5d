import { serveJobs } from '../support/pool.mjs';
import { trial } from './trial.mjs';

serveJobs('the compiler', (seeds) =>
  seeds.map((seed) => {
    const before = process.cpuUsage();
    const result = trial(seed);
    const { user, system } = process.cpuUsage(before);
    return { ...result, seconds: (user + system) / 1e6, megabytes: process.resourceUsage().maxRSS / 1024 };
  }),
);
