import { roundUp, type Size3, volumeOf } from '../../common/size3';
import type { WasmVariant } from '../../compiler/back/wasm/interface';
import type { LaunchNumbers } from '../../compiler/proof';
import { MAX_GROUP_SIZE } from '../../compiler/specialisation';
import type { Launch } from '../command';
import { PREFERRED_GROUP_MULTIPLE as LANES } from '../in-memory/device';
import { nameWorkItem } from '../translating/fault-reports';
import { numbersOf } from '../translating/launch-sizes';
import { cores } from './threads/pool';

const CHOSEN_GROUP_SIZE = 256;
const GROUPS_PER_CORE = 8;

type Mapper = (value: number, dimension: 0 | 1 | 2) => number;
const map3 = (size: Size3, map: Mapper): Size3 => [map(size[0], 0), map(size[1], 1), map(size[2], 2)];

function unflatten(number: number, [width, height]: Size3): Size3 {
  return [number % width, Math.floor(number / width) % height, Math.floor(number / (width * height))];
}

/** How a launch divides into work-groups. The last one along a dimension may be smaller. */
export class NdRange {
  readonly local: Size3;
  readonly groups: Size3;
  readonly numberFor: LaunchNumbers;

  /** @param keepsGroups Whether to keep a local size that the kernel cannot see. */
  constructor(
    readonly launch: Launch,
    readonly observesGroups: boolean,
    keepsGroups: boolean,
  ) {
    const { global, local, dimensions } = launch;
    if (observesGroups) this.local = local ?? dividingSize(global);
    else this.local = local && (keepsGroups || dimensions > 1) ? local : rowsOf(global, keepsGroups);
    this.groups = map3(global, (size, d) => Math.ceil(size / this.local[d]));
    this.numberFor = numbersOf(launch, this.local);
  }

  get groupCount(): number {
    return volumeOf(this.groups);
  }

  get isUniform(): boolean {
    return this.local.every((size, d) => this.launch.global[d]! % size === 0);
  }

  get rows(): WasmVariant['rows'] {
    const [length, total] = [this.local[0], this.launch.global[0]];
    if (Math.min(length, total) < LANES) return 'short';
    return length % LANES === 0 && total % LANES === 0 ? 'whole' : 'ragged';
  }

  numberOf([x, y, z]: Size3): number {
    return (z * this.groups[1] + y) * this.groups[0] + x;
  }

  /** Such as `work-item (70, 3)`, with its place in its group if the kernel can tell. */
  nameItem(groupNumber: number, item: number): string {
    const { global } = this.launch;
    const group = unflatten(groupNumber, this.groups);
    const first = map3(group, (id, d) => id * this.local[d]);
    const local = unflatten(
      item,
      map3(first, (start, d) => Math.min(this.local[d], global[d] - start)),
    );
    const position = map3(local, (id, d) => first[d] + id);
    return nameWorkItem(this.launch, position, this.observesGroups ? this.local : null);
  }
}

function dividingSize(global: Size3): Size3 {
  let room = CHOSEN_GROUP_SIZE;
  return map3(global, (size) => {
    let chosen = Math.min(size, room);
    while (size % chosen !== 0) chosen--;
    room = Math.floor(room / chosen);
    return chosen;
  });
}

/** For a kernel that cannot see its groups: long runs of neighbours, but enough of them for every core. */
function rowsOf(global: Size3, isSerial: boolean): Size3 {
  const share = isSerial ? CHOSEN_GROUP_SIZE : Math.ceil(volumeOf(global) / (GROUPS_PER_CORE * cores));
  let room = Math.min(roundUp(share, LANES), MAX_GROUP_SIZE);
  return map3(global, (size) => {
    const chosen = Math.min(size, room);
    room = Math.floor(room / chosen);
    return chosen;
  });
}
