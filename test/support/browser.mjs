// Opens a page of the project in headless Chromium, and runs expressions in it over the DevTools protocol.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

const CHROMIUM = '/usr/lib/chromium/chromium-headless-shell';

export const hasBrowser = existsSync(CHROMIUM);

/** WebGPU needs a secure context, which the loopback address is. */
async function serve(paths) {
  const server = createServer(({ url }, response) => {
    if (!paths.includes(url)) return response.writeHead(404).end();
    response.setHeader('content-type', url.endsWith('.html') ? 'text/html' : 'text/javascript');
    response.end(readFileSync(new URL(`../..${url}`, import.meta.url)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Gives a function that sends a command, and resolves to its result. */
function startBrowser() {
  const profile = mkdtempSync(join(tmpdir(), 'strictcl-browser-'));
  // Only with the unsafe switch does Chromium offer SwiftShader. Its sandbox refuses to start for root.
  const switches = [
    '--enable-unsafe-webgpu',
    '--no-sandbox',
    '--remote-debugging-pipe',
    `--user-data-dir=${profile}`,
  ];
  const child = spawn(CHROMIUM, switches, { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
  const ended = once(child, 'exit');
  const waiting = new Map();
  let [text, lastId] = ['', 0];
  child.stdio[4].setEncoding('utf8').on('data', (more) => {
    const messages = (text + more).split('\0');
    text = messages.pop();
    for (const message of messages.map((each) => JSON.parse(each))) waiting.get(message.id)?.(message);
  });
  async function send(method, params, sessionId) {
    const answered = new Promise((resolve) => waiting.set(++lastId, resolve));
    child.stdio[3].write(`${JSON.stringify({ id: lastId, method, params, sessionId })}\0`);
    const { result, error } = await Promise.race([
      answered,
      ended.then(() => ({ error: { message: 'Chromium ended' } })),
    ]);
    if (error) throw new Error(error.message);
    return result;
  }
  onTestFinished(async () => {
    child.kill();
    await ended;
    rmSync(profile, { recursive: true, maxRetries: 5 });
  });
  return send;
}

/** Gives a function that evaluates an expression in the page. Only the page and its `files` are served. */
export async function openPage(page, files) {
  const origin = await serve([page, ...files]);
  const send = startBrowser();
  const { targetId } = await send('Target.createTarget', { url: origin + page });
  const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
  return async (expression) => {
    const { result, exceptionDetails } = await send(
      'Runtime.evaluate',
      { expression, returnByValue: true },
      sessionId,
    );
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  };
}
