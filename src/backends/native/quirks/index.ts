import type { PlatformInfo } from '../../../spec/device-queries';
import { NVIDIA_QUIRKS } from './nvidia';
import { POCL_QUIRKS } from './pocl';
import { NO_QUIRKS, type Quirks } from './quirks';

export function quirksOf(info: PlatformInfo): Quirks {
  if (info.PLATFORM_NAME === 'NVIDIA CUDA') return NVIDIA_QUIRKS;
  return /\bpocl\b/i.test(info.PLATFORM_VERSION) ? POCL_QUIRKS : NO_QUIRKS;
}
