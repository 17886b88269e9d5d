import type { PlatformInfo } from '../../../spec/device-queries';
import { NVIDIA_QUIRKS } from './nvidia';
import { poclQuirks } from './pocl';
import { NO_QUIRKS, type Quirks } from './quirks';
import { RUSTICL_QUIRKS } from './rusticl';

export function quirksOf(info: PlatformInfo): Quirks {
  if (info.PLATFORM_NAME === 'NVIDIA CUDA') return NVIDIA_QUIRKS;
  if (info.PLATFORM_NAME === 'rusticl') return RUSTICL_QUIRKS;
  const pocl = /\bpocl\b *(\d*)/i.exec(info.PLATFORM_VERSION);
  return pocl ? poclQuirks(Number(pocl[1])) : NO_QUIRKS;
}
