/** A loop of awaits that all end at once would never let the event loop turn. */
import { inBackground, milliseconds } from './clock';

const SLICE_MS = 2;
let startedAt: number | null = null;

/** Whether awaits have gone on for long since the event loop last turned. */
export function isSliceOver(): boolean {
  if (startedAt !== null) return milliseconds() - startedAt > SLICE_MS;
  startedAt = milliseconds();
  inBackground(0, () => {
    startedAt = null;
  });
  return false;
}
