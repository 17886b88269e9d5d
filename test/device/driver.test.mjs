// C's semantics through the driver. The cases are in driver-semantics.c.
import { describe, expect, test } from 'vitest';
import { cProgram } from '../support/driver.mjs';

const { skip, run } = cProgram(new URL('driver-semantics.c', import.meta.url));
const ownLines = (text) => text.split('\n').filter((line) => /^(strictcl|line \d)/.test(line));

describe.skipIf(skip)('a C program', () => {
  test.each([
    'many_threads',
    'user_events',
    'callbacks',
    'host_pointers',
    'read_only_host_pointer',
    'rectangles',
    'large_transfers',
    'pending_writes',
    'many_pending_reads',
    'read_without_wait',
    'value_like_a_handle',
    'binaries',
    'all_devices_through_an_int',
    'launch_times',
    'relative_includes',
    'command_buffers',
  ])('passes %s, and is told nothing', (name) => {
    const { status, stderr } = run(name);
    expect({ status, said: ownLines(stderr) }).toEqual({ status: 0, said: [] });
  });

  test.each([
    ['failed_user_event', /clEnqueueMapBuffer: .*a user event was set to -7/],
    ['maps', /clEnqueueUnmapMemObject: CL_INVALID_VALUE: .*has been unmapped/],
    ['mistakes', /clCreateKernel: CL_INVALID_VALUE: kernel_name leads to 0x1234, which cannot be read/],
  ])('passes %s, and is told the reasons', (name, reason) => {
    const { status, stderr } = run(name);
    expect(stderr).toMatch(reason);
    expect(status, stderr).toBe(0);
  });

  test.skipIf(process.env.STRICTCL_BACKEND === 'native')('can ask about sub-groups by either name', () => {
    const { status, stderr } = run('sub_groups');
    expect(status, stderr).toBe(0);
  });

  test("has shared virtual memory only where the device's addresses are the host's", () => {
    const { status, stderr } = run(process.env.STRICTCL_BACKEND === 'native' ? 'svm' : 'no_svm');
    expect(status, stderr).toBe(0);
  });

  test("gets a kernel's output before clFinish returns, wherever its standard output leads by then", () => {
    const { status, stdout, stderr } = run('printing');
    expect(stdout).toBe('before\nkernel 0\nafter\n');
    expect(stderr).toMatch(/before\nkernel 1\nafter\n$/);
    expect(status).toBe(0);
  });
});
