/** What the `cpu` and `webgpu` devices support, known without starting either. */
import { CPU_ABILITIES, inMemoryDeviceInfo } from '../backends/in-memory/device';
import { targetOf } from '../backends/translating/device-info';
import { typicalTarget } from '../backends/webgpu/limits';

export const targets = {
  cpu: targetOf(inMemoryDeviceInfo(''), CPU_ABILITIES),
  webgpu: typicalTarget(),
};
