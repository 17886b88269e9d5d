/** What the `cpu` and `webgpu` devices support, known without starting either. */
import { hostDeviceInfo } from '../backends/host/device';
import { targetOf } from '../backends/shared/device-info';
import { typicalTarget } from '../backends/webgpu/limits';

export const targets = {
  cpu: targetOf(hostDeviceInfo(''), { fusedFma: true }),
  webgpu: typicalTarget(),
};
