import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  SHARE_ENV,
  Worker,
} from 'node:worker_threads';
import { type Script, sourceOf } from './script';

export {
  isMainThread,
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  type Worker,
  workerData,
} from 'node:worker_threads';

/** @param youngHeapMb A small young generation makes the collector run sooner. */
export function startThread(
  script: Script,
  data: { readonly port: MessagePort },
  youngHeapMb: number,
): Worker {
  return new Worker(sourceOf(script), {
    eval: true,
    workerData: data,
    transferList: [data.port],
    // The user's flags are for the user's code: --input-type or --inspect-brk would stop the worker.
    execArgv: [],
    env: SHARE_ENV,
    resourceLimits: { maxYoungGenerationSizeMb: youngHeapMb },
  });
}

/**
 * Returns the port to use from now on, or null if its other end has closed. A closed port cannot be transferred, and
 * that is the only sign of a vanished thread that needs no event loop.
 */
export function renewPort(port: MessagePort): MessagePort | null {
  const { port1, port2 } = new MessageChannel();
  try {
    port1.postMessage(port, [port]);
    return receiveMessageOnPort(port2)!.message;
  } catch {
    return null;
  } finally {
    port1.close();
  }
}
