/** What else a device's info must say when it lacks an extension, or is told to hide one. */
import { readList } from '../../host/environment';
import { warnOnce } from '../../host/warnings';
import type { DeviceInfo } from '../../spec/device-queries';

interface Traces {
  readonly features?: RegExp;
  readonly queries?: Partial<DeviceInfo>;
}

/** The feature macros that go with each extension, and the answers of a device without it. */
const traces: Readonly<Record<string, Traces>> = {
  cl_khr_fp64: {
    features: /^__opencl_c_(fp64$|ext_fp64_)/,
    queries: {
      DEVICE_DOUBLE_FP_CONFIG: 0,
      DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: 0,
      DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: 0,
    },
  },
  cl_khr_fp16: {
    queries: {
      DEVICE_HALF_FP_CONFIG: 0,
      DEVICE_PREFERRED_VECTOR_WIDTH_HALF: 0,
      DEVICE_NATIVE_VECTOR_WIDTH_HALF: 0,
    },
  },
  cl_khr_3d_image_writes: { features: /^__opencl_c_3d_image_writes$/ },
  cl_khr_integer_dot_product: { features: /^__opencl_c_integer_dot_product_/ },
  cl_khr_image2d_from_buffer: {
    queries: { DEVICE_IMAGE_PITCH_ALIGNMENT: 0, DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: 0 },
  },
};

export function withoutExtensions(info: DeviceInfo, isAbsent: (extension: string) => boolean): DeviceInfo {
  const absent = Object.entries(traces).flatMap(([name, trace]) => (isAbsent(name) ? [trace] : []));
  return {
    ...info,
    ...Object.assign({}, ...absent.map(({ queries }) => queries)),
    DEVICE_EXTENSIONS: info.DEVICE_EXTENSIONS.split(' ')
      .filter((name) => !isAbsent(name))
      .join(' '),
    DEVICE_EXTENSIONS_WITH_VERSION: info.DEVICE_EXTENSIONS_WITH_VERSION.filter(({ name }) => !isAbsent(name)),
    DEVICE_OPENCL_C_FEATURES: info.DEVICE_OPENCL_C_FEATURES.filter(
      ({ name }) => !absent.some(({ features }) => features?.test(name)),
    ),
  };
}

export function hiddenExtensions(): string[] {
  const names = readList('STRICTCL_HIDE_EXTENSIONS');
  const stray = names.find((name) => !/^cl(es)?_\w+$/.test(name));
  if (stray)
    throw new Error(`STRICTCL_HIDE_EXTENSIONS has "${stray}", but it takes whole names, such as cl_khr_fp64`);
  return names;
}

export function withoutHiddenExtensions(info: DeviceInfo): DeviceInfo {
  const hidden = hiddenExtensions();
  for (const name of info.DEVICE_EXTENSIONS.split(' ')) offered.add(name);
  return withoutExtensions(info, (name) => hidden.includes(name));
}

/** The extensions of all devices so far, hidden or not. */
const offered = new Set<string>();

/** A mistyped name must not pass for an extension that was hidden. */
export function warnOfUnknownExtensions(): void {
  for (const name of hiddenExtensions()) {
    if (!offered.has(name)) warnOnce(`STRICTCL_HIDE_EXTENSIONS names ${name}, which no device here has`);
  }
}

/** The macros that a driver's own compiler would still define. */
export function hiddenMacros(info: DeviceInfo): string[] {
  const hidden = hiddenExtensions();
  const features = info.DEVICE_OPENCL_C_FEATURES.map(({ name }) => name);
  return [...hidden, ...features.filter((name) => hidden.some((each) => traces[each]?.features?.test(name)))];
}
