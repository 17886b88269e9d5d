/** The server behind the C driver. Each program starts its own, with the driver's path as the argument. */
import { Socket } from 'node:net';
import { setImmediate } from 'node:timers';
import { milliseconds } from '../../../host/clock';
import { forceExit } from '../../../host/forced-exit';
import { onThreadExit } from '../../../host/thread-exit';
import { ForeignHost, foreign } from '../../../objects/queue/foreign-host';
import { parking } from '../../../objects/queue/parking';
import { loadHelpers } from '../helpers';
import { Descriptor, Header, Service, Sleep } from '../protocol';
import { Channel } from './channel';
import { Client } from './client';
import { say } from './refusals';

/** After a call, the next is usually near, so for this long the event loop does not sleep. */
const EAGER_MILLISECONDS = 0.1;
/** Callbacks, parked calls and the back ends' timers need the event loop at least this often. */
const TURN_MILLISECONDS = 1;

// Node would otherwise leave the program's own standard error non-blocking.
(process.stderr as { _handle?: { setBlocking?(blocks: boolean): void } })._handle?.setBlocking?.(true);
// Node's own exit would put the terminal back as it was when the server began, and undo the program's changes.
onThreadExit(forceExit);
process.on('warning', ({ message }) => say(message));

const helpers = loadHelpers(process.argv[2]!);
const channel = orExit(() => new Channel(helpers, exit));
if (helpers.watchClient(channel.address) !== 0) throw new Error('a thread cannot be started');
const client = new Client(channel);
foreign.host = new ForeignHost(client);
// Loading the front end reads the variables.
const { Calls } = orExit(() => require('./calls') as typeof import('./calls'));
const calls = new Calls(client, foreign.host);
parking.current = calls;

let seen = -1;
let lastArrival = 0;
let isAwake = false;

/** A fault in the user's settings deserves a line, and no stack. */
function orExit<Result>(step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    say((error as Error).message);
    return process.exit(1);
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
  lastArrival = milliseconds();
}

/** Serves calls for one turn of the event loop. */
function turn(): void {
  for (const start = milliseconds(); milliseconds() - start < TURN_MILLISECONDS; ) {
    // What these wait for comes through the event loop, so that is where this thread must wait too.
    const needsLoop = calls.waiting > 0 || calls.callbacks.areExpected;
    if (needsLoop ? hasArrivals() : helpers.awaitCall(channel.address, seen)) serveArrivals();
    else if (needsLoop && milliseconds() - lastArrival < EAGER_MILLISECONDS) break;
    else if (fallAsleep()) return;
    if (calls.waiting > 0) break;
  }
  setImmediate(turn);
}

function hasArrivals(): boolean {
  return channel.load(Header.Doorbell) !== seen;
}

/** Returns false if a call came first. */
function fallAsleep(): boolean {
  channel.store(Header.ServerSleeps, Sleep.OnSocket);
  isAwake = hasArrivals();
  if (isAwake) channel.store(Header.ServerSleeps, Sleep.None);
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
