/** The server behind the C driver. Each program starts its own, with the driver's path as the argument. */
import { Socket } from 'node:net';
import { setImmediate } from 'node:timers';
import { milliseconds } from '../../../host/clock';
import { forceExit } from '../../../host/forced-exit';
import { onThreadExit } from '../../../host/thread-exit';
import { ForeignHost, foreign } from '../../../objects/queue/foreign-host';
import { parking } from '../../../objects/queue/parking';
import { loadHelpers } from '../helpers';
import { Descriptor, Header, Service } from '../protocol';
import { Channel } from './channel';
import { Client } from './client';
import { say } from './refusals';

/** After a call, the next is usually near, and waking costs as much as fifty calls. */
const SPIN_MICROSECONDS = 300;
/** Callbacks, parked calls and the back ends' timers need the event loop at least this often. */
const TURN_MILLISECONDS = 1;

// Node would otherwise leave the program's own standard error non-blocking.
(process.stderr as { _handle?: { setBlocking?(blocks: boolean): void } })._handle?.setBlocking?.(true);
// Node's own exit would put the terminal back as it was when the server began, and undo the program's changes.
onThreadExit(forceExit);
process.on('warning', ({ message }) => say(message));

const helpers = loadHelpers(process.argv[2]!);
const channel = new Channel(helpers, exit);
if (helpers.watchClient(channel.address) !== 0) throw new Error('a thread cannot be started');
const client = new Client(channel);
foreign.host = new ForeignHost(client);
const calls = new (loadCalls().Calls)(client, foreign.host);
parking.current = calls;

let seen = -1;
let isAwake = false;

/** Loading the front end reads the variables, whose faults deserve a line and no stack. */
function loadCalls(): typeof import('./calls') {
  try {
    return require('./calls');
  } catch (error) {
    say((error as Error).message);
    return exit();
  }
}

function exit(): never {
  channel.store(Header.ServerEnds, 1);
  return process.exit();
}

function serveArrivals(): void {
  seen = channel.load(Header.Doorbell);
  if (channel.lane(Service.Callbacks).accept()) calls.callbacks.threadIsFree();
  for (let index = Service.Count; index < channel.load(Header.LanesUsed); index++) {
    const lane = channel.lane(index);
    if (lane.accept()) calls.serve(lane);
  }
}

/** Serves calls for one turn of the event loop. */
function turn(idleSince = milliseconds()): void {
  const start = milliseconds();
  for (let now = start; now - start < TURN_MILLISECONDS; now = milliseconds()) {
    const needsLoop = calls.waiting > 0 || calls.callbacks.areExpected;
    if (helpers.spin(channel.address + Header.Doorbell, seen, needsLoop ? 0 : SPIN_MICROSECONDS)) {
      serveArrivals();
      idleSince = milliseconds();
      if (calls.waiting > 0) break;
    } else if (needsLoop && now - idleSince < SPIN_MICROSECONDS / 1000) break;
    else if (fallAsleep()) return;
  }
  setImmediate(turn, idleSince);
}

/** Returns false if a call came first. */
function fallAsleep(): boolean {
  channel.store(Header.ServerSleeps, 1);
  isAwake = channel.load(Header.Doorbell) !== seen;
  if (isAwake) channel.store(Header.ServerSleeps, 0);
  else client.relayOutput();
  return !isAwake;
}

function wake(): void {
  if (isAwake) return;
  isAwake = true;
  serveArrivals();
  turn();
}

function end(): void {
  channel.store(Header.ServerEnds, 1);
  client.relayOutput();
  exit();
}

new Socket({ fd: Descriptor.Socket, allowHalfOpen: true }).on('data', wake).on('end', end).on('error', exit);
wake();
