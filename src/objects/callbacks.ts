/** Runs a user's callback on the event loop, in order of arrival. What it throws is an uncaught exception. */
export function runLater(callback: () => void): void {
  setImmediate(callback);
}
