/** A vendor's query gives raw bytes, except those of NVIDIA that the other bindings answer with a number. */

import * as core from '../../frontend/entry-points';
import type { DeviceHandle } from '../../objects/handle';
import type { deviceInfo } from '../../objects/info/platform';
import { Info } from '../../objects/info/table';
import { nvidiaQueries } from './constants';

type NvidiaInfo = Record<keyof typeof nvidiaQueries, { type: 'uint' }>;

export function getDeviceInfo(device: DeviceHandle, param: number): Info<typeof deviceInfo & NvidiaInfo> {
  const { type, value } = core.getDeviceInfo(device, param);
  const isWord = value instanceof Uint8Array && value.length === 4;
  if (isWord && Object.values<number>(nvidiaQueries).includes(param)) {
    return new Info('uint', new Uint32Array(new Uint8Array(value).buffer)[0]);
  }
  return new Info(type, value);
}
