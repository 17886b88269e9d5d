import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import cl from 'strictcl';

/** Starts the null back end on a profile, and returns its platforms. It must be the first call of a test file. */
export function platformsOfProfile(profile) {
  const folder = mkdtempSync(join(tmpdir(), 'strictcl-'));
  process.env.STRICTCL_PROFILE = join(folder, 'profile.json');
  writeFileSync(process.env.STRICTCL_PROFILE, JSON.stringify(profile));
  try {
    return cl.getPlatformIDs();
  } finally {
    rmSync(folder, { recursive: true });
  }
}
