// What `strictcl run` reports, and how its two processes begin and end. The cases are in driver-process.c.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { command, scratchFolder } from '../../harness/strictcl-command.mjs';
import { cProgram } from '../support/driver.mjs';

const { skip, folder, program, run, start } = cProgram(new URL('driver-process.c', import.meta.url));
const { strictcl, folder: scratch, write } = scratchFolder();

/** The live processes that were started with this mark in their environment. */
function marked(mark) {
  return readdirSync('/proc').filter((name) => {
    try {
      return /^\d+$/.test(name) && readFileSync(`/proc/${name}/environ`, 'latin1').includes(mark);
    } catch {
      return false;
    }
  });
}

async function startAndAwaitReady(name) {
  const mark = randomUUID();
  const child = start(name, { MARK: mark });
  onTestFinished(() => {
    for (const pid of marked(mark)) process.kill(pid, 'SIGKILL');
  });
  const said = [];
  child.stderr.on('data', (text) => said.push(text));
  const ending = once(child, 'close').then(([status, signal]) => ({ status, signal, stderr: said.join('') }));
  await once(child.stdout, 'data');
  const server = Number(marked(mark).find((pid) => Number(pid) !== child.pid));
  const expectNothingLeft = () => expect.poll(() => marked(mark), { timeout: 30_000 }).toEqual([]);
  return { child, server, ending, expectNothingLeft };
}

describe.skipIf(skip)('reports', () => {
  test.each(['out_of_bounds', 'out_of_bounds_unseen'])('name the source line of a kernel in %s', (name) => {
    const { status, stderr } = run(name);
    expect(stderr).toMatch(/^strictcl: .*out-of-bounds read/);
    expect(stderr).toMatch(/:1:\d+/);
    expect(stderr).toContain('data[get_global_id(0)] += amount');
    expect(status).toBe(0);
  });

  test('stop after three equal refusals, and --quiet leaves them out', () => {
    const lines = run('repeated_refusal').stderr.trimEnd().split('\n');
    expect(lines).toHaveLength(3);
    expect(lines[0]).toMatch(/^strictcl: clCreateBuffer: CL_INVALID_BUFFER_SIZE: size must be from 1/);
    expect(lines[2]).toMatch(/further repeats are not shown/);
    expect(run('repeated_refusal', {}, ['--quiet'])).toMatchObject({ status: 0, stderr: '' });
  });

  test("give a failed build's errors once", () => {
    expect(run('failed_build').stderr.match(/:2:3: error/g)).toHaveLength(1);
  });

  test('of leaks name the place in the program', () => {
    const { stderr } = run('leak', { STRICTCL_LEAKS: '1' });
    expect(stderr).toMatch(
      /1 object not released\n {2}1 memory object, made\n {4}at .*program\+0x[0-9a-f]+\n/,
    );
  });

  test("of leaks come after the program's exit handlers", () => {
    expect(run('release_at_exit', { STRICTCL_LEAKS: '1' }).stderr).toBe(
      'strictcl: every object was released\n',
    );
  });

  test('of calls and timelines are whole when the program has ended', () => {
    expect(run('leak', { STRICTCL_TRACE: '1' }).stderr).toMatch(
      /^clCreateBuffer\(CLContext#\d+, 0, 4, null, /m,
    );
    run('out_of_bounds', { STRICTCL_TRACE: 'timeline.json' });
    expect(JSON.stringify(JSON.parse(readFileSync(join(folder, 'timeline.json'), 'utf8')))).toContain(
      'clFinish',
    );
  });

  test('name a wrong variable', () => {
    expect(run('leak', { STRICTCL_BACKEND: 'gpu' })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('names "gpu"'),
    });
    const { status, stderr } = run('leak', { STRICTCL_LEAKS: 'yes' });
    expect(stderr).toMatch(/^strictcl: STRICTCL_LEAKS is "yes"/);
    expect(status).toBe(1);
  });
});

describe.skipIf(skip)('the two processes', () => {
  test.each(['many_handles', 'fork_before_use', 'pipe_closed_later'])('pass %s', (name) => {
    expect(run(name)).toMatchObject({ status: 0, stderr: '' });
  });

  test('do not keep the copies of released CL_MEM_USE_HOST_PTR objects, which would come to 1.9 GiB', async () => {
    const { server } = await startAndAwaitReady('many_host_pointers');
    const peakKiB = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server}/status`, 'utf8'))[1];
    expect(peakKiB / 1024).toBeLessThan(800);
  });

  test('refuse the calls of a child that was forked after the first call', () => {
    expect(run('fork_after_use')).toMatchObject({ status: 0, stderr: expect.stringContaining('was forked') });
  });

  test('end together if the program is killed under a kernel that never ends', async () => {
    const { child, ending, expectNothingLeft } = await startAndAwaitReady('endless_kernel');
    child.kill('SIGKILL');
    expect(await ending).toMatchObject({ signal: 'SIGKILL' });
    await expectNothingLeft();
  });

  test('end together if the program exits under one', async () => {
    const { ending, expectNothingLeft } = await startAndAwaitReady('exit_under_endless_kernel');
    expect(await ending).toMatchObject({ status: 5, stderr: '' });
    await expectNothingLeft();
  });

  test('end together if a signal handler exits under one, and releases objects on the way', () => {
    expect(run('exit_from_handler').status).toBe(3);
  });

  test("end with the status of an exit, which fails no other thread's call", () => {
    expect(run('exit_beside_calls')).toMatchObject({ status: 7, stderr: '' });
  });

  test('go on if a signal handler makes calls in the middle of transfers', () => {
    expect(run('calls_from_handler')).toMatchObject({ status: 0, stderr: '' });
  });

  test("end with the program's last thread, if main has left before", () => {
    expect(run('leave_main')).toMatchObject({ status: 0, stdout: '8', stderr: '' });
  });

  test('part with an error if the program closes all descriptors, and leave its new files alone', () => {
    const stderr = expect.stringContaining("has closed the driver's file descriptors");
    expect(run('close_descriptors')).toMatchObject({ status: 0, stderr });
  });

  test('stop together, as on Ctrl+Z', async () => {
    const { child, server } = await startAndAwaitReady('endless_kernel');
    process.kill(-child.pid, 'SIGSTOP');
    await expect.poll(() => readFileSync(`/proc/${server}/status`, 'utf8')).toMatch(/State:\s*T/);
  });

  test('give errors to waits, callbacks and later calls if the server is killed', async () => {
    const { server, ending } = await startAndAwaitReady('outlive_server');
    process.kill(server, 'SIGKILL');
    const { status, stderr } = await ending;
    expect(stderr).toMatch(/^strictcl: OpenCL calls fail .* its server has ended\n$/);
    expect(status).toBe(0);
  });

  test('go on after a Ctrl+C that the program handles', async () => {
    const { child, ending } = await startAndAwaitReady('handle_interrupt');
    process.kill(-child.pid, 'SIGINT');
    expect(await ending).toMatchObject({ status: 0, stderr: '' });
  });

  test('share nothing that has a name, and the program gets no library but the driver', async () => {
    const { child } = await startAndAwaitReady('handle_interrupt');
    const files = new Set(readFileSync(`/proc/${child.pid}/maps`, 'utf8').match(/(?<=\/)[^/\n]+$/gm));
    const foreign = [...files].filter(
      (name) => !/^(program|libc\.so|ld-linux|libOpenCL\.so|libdl|libpthread)/.test(name),
    );
    expect(foreign.sort()).toEqual(['libstrictcl.so', 'memfd:strictcl (deleted)']);
  });
});

describe.skipIf(skip)('strictcl run', () => {
  const shell = (script, env) => strictcl(['run', '--', 'sh', '-c', script], env);

  test("has the program's status, signal, input and words", () => {
    expect(shell('exit 7').status).toBe(7);
    expect(shell('kill -PIPE $$').signal).toBe('SIGPIPE');
    expect(strictcl(['run', 'printf', '%s|', '--help', '', "it's", '--']).stdout).toBe("--help||it's|--|");
    expect(
      spawnSync(process.execPath, [command, 'run', 'cat'], { input: 'text', encoding: 'utf8' }).stdout,
    ).toBe('text');
  });

  test('says why a program cannot be started', () => {
    write('plain.txt', '');
    expect(strictcl(['run', './absent'])).toMatchObject({
      status: 127,
      stderr: expect.stringContaining('no such file'),
    });
    expect(strictcl(['run', './plain.txt'])).toMatchObject({
      status: 126,
      stderr: expect.stringContaining('permission'),
    });
    expect(strictcl(['run', '--']).status).toBe(2);
  });

  test.each([
    ['script.py', 127, 'write "./script.py"'],
    ['./script.py', 126, 'name its interpreter first'],
    ['./orphan', 127, 'the interpreter or loader that it names is missing'],
    ['STRICTCL_BACKEND=cpu', 127, 'Set variables before "strictcl"'],
    ['./orphan --fast', 127, 'words of their own'],
  ])('says what to do about %s', (name, status, advice) => {
    write('script.py', '');
    write('orphan', '#!/absent/interpreter\n');
    chmodSync(join(scratch, 'orphan'), 0o755);
    expect(strictcl(['run', name])).toMatchObject({ status, stderr: expect.stringContaining(advice) });
  });

  test('says what to install without a compiler, and needs one only once, whatever the folder is called', () => {
    const XDG_CACHE_HOME = join(scratch, `it's "$HOME" \`id\``);
    const missing = run('leak', { XDG_CACHE_HOME, CC: 'absent-cc' });
    expect(missing).toMatchObject({ status: 126, stderr: expect.stringContaining('apt install gcc') });
    expect(run('leak', { XDG_CACHE_HOME })).toMatchObject({ status: 0, stderr: '' });
    expect(run('leak', { XDG_CACHE_HOME, CC: 'absent-cc' })).toMatchObject({ status: 0, stderr: '' });
  });

  test('names a limit on file sizes that is too low', () => {
    const { signal, stderr } = shell(`ulimit -f 1000; exec "${program}" leak`);
    expect({ signal, stderr }).toEqual({ signal: null, stderr: expect.stringContaining('ulimit -f') });
  });

  test("keeps the program's own settings from the server, and may be nested", () => {
    const inner = `NODE_OPTIONS=--no-such-flag "${program}" leak`;
    expect(shell(inner)).toMatchObject({ status: 0, stderr: '' });
    expect(strictcl(['run', process.execPath, command, 'run', program, 'leak'])).toMatchObject({
      status: 0,
      stderr: '',
    });
  });
});
