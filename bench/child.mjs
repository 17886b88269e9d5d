// A process that measures on request, for settings that hold for a whole process.
import { once } from 'node:events';
import { describeFailure } from './kernel-times.mjs';

/** In the child: answers each `ask` with the function of that name. */
export function answerRequests(requests) {
  process.on('message', ([request, argument]) => {
    try {
      process.send({ value: requests[request](argument) });
    } catch (error) {
      process.send({ failure: describeFailure(error) });
    }
  });
}

/** In the parent. `ask` takes a request's name and its argument. */
export function connectTo(child) {
  const ended = once(child, 'exit').then(([status, signal]) => [
    { failure: `its process ended with ${signal ?? status}` },
  ]);
  return {
    async ask(...request) {
      if (child.connected) child.send(request);
      const [{ value, failure }] = await Promise.race([once(child, 'message'), ended]);
      if (failure) throw new Error(failure);
      return value;
    },
    end: () => child.kill(),
  };
}
