/** Writes the part of the C driver that follows from the declared entry points. It needs no OpenCL headers. */
import { type EntryPointName, type Parameter, prototypes } from '../../frontend/prototypes';
import { errorCodes } from '../../spec/errors';
import { absentCreators, dispatchOrder } from '../../spec/icd';
import { transportFiles } from './embedded';
import * as protocol from './protocol';

/** All of the driver's source, by file name. */
export function driverSources(): Record<string, string> {
  return { ...transportFiles, 'protocol.h': header(), 'stubs.c': stubs() };
}

function header(): string {
  const {
    Header,
    Lane,
    Turn,
    Sleep,
    Service,
    Step,
    Descriptor,
    LANE_COUNT,
    PREFETCH_BYTES,
    STEP_BYTES,
    HEAP_START,
  } = protocol;
  const grouped = Object.entries({ Header, Lane, Turn, Sleep, Service, Step, Descriptor }).flatMap(
    ([group, members]) =>
      Object.entries(members).map(
        ([name, value]) => [`${group}${name}`.replace(/\B[A-Z]/g, '_$&'), value] as const,
      ),
  );
  const { CL_OUT_OF_RESOURCES, CL_INVALID_OPERATION } = errorCodes;
  const single = {
    LANE_COUNT,
    PREFETCH_BYTES,
    STEP_BYTES,
    HEAP_START,
    CL_OUT_OF_RESOURCES,
    CL_INVALID_OPERATION,
  };
  return [...grouped, ...Object.entries(single)]
    .map(([name, value]) => `#define ${name.toUpperCase()} (${value})\n`)
    .join('');
}

function stubs(): string {
  const { functionNames } = protocol;
  const refusers = [...new Set(Object.values(absentCreators))].map(refuser);
  return [
    '#include "client.h"',
    ...functionNames.map(stub),
    'static int32_t refuse(void) { return CL_INVALID_OPERATION; }',
    ...refusers,
    `void *const stubs[] = {${functionNames.map((name) => `stub_${name}`).join(', ')}};`,
    `void *const dispatch_table[] = {${dispatchOrder.map(dispatchEntry).join(', ')}};`,
    // The loader finds everything else through this.
    'EXPORT void *clGetExtensionFunctionAddress(void *name) { return stub_clGetExtensionFunctionAddress(name); }',
    '',
  ].join('\n');
}

function dispatchEntry(name: string): string {
  const served = [`cl${name}`, `cl${name.replace(/KHR$/, '')}`].find((each) =>
    protocol.functionNames.includes(each),
  );
  if (served) return `stub_${served}`;
  return name in absentCreators ? `refuse_object_${absentCreators[name]}` : 'refuse';
}

/** For a function that returns an object, and whose last parameter is `errcode_ret`. */
function refuser(count: number): string {
  const ignored = Array.from({ length: count - 1 }, (_, at) => `void *p${at}, `).join('');
  return `static void *refuse_object_${count}(${ignored}int32_t *status) { return no_object(status, CL_INVALID_OPERATION); }`;
}

function cType(parameter: Parameter): string {
  if (parameter.kind !== 'integer' || parameter.length !== undefined) return 'void *';
  return protocol.itemSize(parameter) === 8 ? 'uint64_t ' : 'uint32_t ';
}

function stub(name: string, index: number): string {
  const parameters = protocol.cParametersOf(name);
  const isStatus = prototypes[name as EntryPointName].result === 'cl_int';
  const errcode = parameters.some((each) => each.name === 'errcode_ret') ? 'errcode_ret' : '0';
  const list = parameters.map((each) => cType(each) + each.name).join(', ') || 'void';
  return [
    `static ${isStatus ? 'int32_t ' : 'void *'}stub_${name}(${list}) {`,
    '  struct call call;',
    '  if (begin_call(&call)) {',
    ...parameters.map((each, at) => `    put_word(&call, ${at}, (uintptr_t)${each.name});`),
    ...parameters.flatMap(prefetch),
    `    if (finish_call(&call, ${index})) return ${isStatus ? '(int32_t)' : '(void *)'}call.result;`,
    '  }',
    `  return ${isStatus ? 'CL_OUT_OF_RESOURCES' : `no_object(${errcode}, CL_OUT_OF_RESOURCES)`};`,
    '}',
  ].join('\n');
}

function prefetch(parameter: Parameter, at: number): string[] {
  if (!protocol.isPrefetched(parameter)) return [];
  const { name, length } = parameter;
  const count = typeof length === 'object' ? length.parameter : length;
  return [`    prefetch(&call, ${at}, ${name}, ${count}, ${protocol.itemSize(parameter)});`];
}
