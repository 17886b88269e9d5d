// Makes a check of each function `check_NAME` in a Python script, which is run as `SCRIPT NAME DEVICE_NAME`.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** Debian's Python modules are for Debian's Python, which may not be the first on PATH. */
export const PYTHON = ['/usr/bin/python3', '-I'];

/** @param runCheck Takes the command and the check's name. */
export function pythonChecks(file, device, runCheck) {
  const script = fileURLToPath(new URL(file, import.meta.url));
  const names = readFileSync(script, 'utf8').match(/(?<=^def check_)\w+/gm);
  const command = (name) => [...PYTHON, script, name, device.DEVICE_NAME];
  return Object.fromEntries(names.map((name) => [name, () => runCheck(command(name), name)]));
}
