/** The entry point of a thread that helps with large copies. It posts a message once it may be stopped. */
import { canViewMemory } from '../../../host/addons';
import { type MessagePort, workerData } from '../../../host/workers';
import { SharedCopy } from '../shared-copy';

/** The next chunk of a transfer is usually nearer than this, and waking takes a good part of a chunk's time. */
const SPIN_MILLISECONDS = 1;

const { port, memory } = workerData as { port: MessagePort; memory: SharedArrayBuffer };
const copy = new SharedCopy(memory);
const canHelp = canViewMemory();
port.postMessage(null);
while (canHelp) {
  copy.awaitPieces(SPIN_MILLISECONDS);
  copy.help();
}
