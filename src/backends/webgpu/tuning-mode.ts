import { readVariable } from '../../host/environment';

export type TuningMode = 'off' | 'on' | 'eager';

const MODES = new Map<string, TuningMode>([
  ['0', 'off'],
  ['1', 'on'],
  ['eager', 'eager'],
]);

/** Undefined leaves it to the adapter. */
export function readTuningMode(): TuningMode | undefined {
  const value = readVariable('STRICTCL_TUNING');
  if (value === undefined || MODES.has(value)) return MODES.get(value!);
  throw new Error(`STRICTCL_TUNING is "${value}", but it may be 0, 1 or eager`);
}
