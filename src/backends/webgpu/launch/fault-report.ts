/** Puts a record of the fault log into words. */
import type { CLError } from '../../../common/error';
import type { Size3 } from '../../../common/size3';
import type { FaultSite, FaultTables } from '../../../compiler/fault-log';
import type { KernelSignature } from '../../../compiler/signature';
import type { KernelSource } from '../../translating/executable';
import {
  badPointer,
  type Finding,
  faultReport,
  nameRegion,
  nameWorkItem,
  outOfBounds,
} from '../../translating/fault-reports';
import { outsideImage } from '../../translating/image-reports';
import type { LoggedFault } from '../fault-log';
import { argumentSize, type BackendValues } from './parameters';

export function reportFault(
  fault: LoggedFault,
  tables: FaultTables,
  { signature, facts }: KernelSource,
  plan: BackendValues,
): CLError {
  const { launch, range } = plan;
  const site = tables.sites[fault.site]!;
  const position = fault.globalId.map((id, d) => id - launch.offset[d]!) as readonly number[] as Size3;
  const workItem = nameWorkItem(launch, position, facts.observesGroups ? range.enqueuedLocalSize : null);
  const location = site.location ?? tables.calls[fault.call] ?? null;
  return faultReport(signature, workItem, location, findingAt(site, fault.values, signature, plan));
}

function findingAt(
  site: FaultSite,
  values: Int32Array,
  signature: KernelSignature,
  plan: BackendValues,
): Finding {
  if (site.kind === 'imageAccess') {
    const [, ...coordinates] = site.hasIntegerCoordinates ? values : new Float32Array(values.buffer);
    const { image } = plan.memories[site.region.index]!;
    return outsideImage(site, nameRegion(site.region, signature), image!, [values[0]!, ...coordinates]);
  }
  const { region } = site;
  const access = { ...site, offset: values[0]!, regionSize: 0 };
  if (region.kind === 'allocation') return outOfBounds({ ...access, regionSize: region.size }, signature);
  if (region.kind !== 'argument') return badPointer(access, signature, plan.launch, false);
  return outOfBounds({ ...access, regionSize: argumentSize(plan, region.index) }, signature);
}
