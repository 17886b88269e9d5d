import { type Size3, volumeOf } from '../../common/size3';
import type { Launch } from '../command';

const CHOSEN_GROUP_SIZE = 256;

type Mapper = (value: number, dimension: 0 | 1 | 2) => number;
const map3 = (size: Size3, map: Mapper): Size3 => [map(size[0], 0), map(size[1], 1), map(size[2], 2)];

function unflatten(number: number, [width, height]: Size3): Size3 {
  return [number % width, Math.floor(number / width) % height, Math.floor(number / (width * height))];
}

/** How a launch divides into work-groups. The last one along a dimension may be smaller. */
export class NdRange {
  readonly local: Size3;
  readonly groups: Size3;

  constructor(
    readonly launch: Launch,
    readonly observesGroups: boolean,
  ) {
    this.local = launch.local ?? chooseLocalSize(launch.global, observesGroups);
    this.groups = map3(launch.global, (size, d) => Math.ceil(size / this.local[d]));
  }

  get groupCount(): number {
    return volumeOf(this.groups);
  }

  /** Fills in what `JsInstance.enterGroup` takes, and returns the number of work-items. */
  describeGroup(number: number, group: Int32Array): number {
    const id = unflatten(number, this.groups);
    for (let d = 0; d < 3; d++) {
      const first = id[d]! * this.local[d]!;
      group[d] = id[d]!;
      group[3 + d] = Math.min(this.local[d]!, this.launch.global[d]! - first);
      group[6 + d] = this.launch.offset[d]! + first;
    }
    return group[3]! * group[4]! * group[5]!;
  }

  /** Such as `work-item (70, 3)`, with its place in its group if the kernel can tell. */
  nameItem(groupNumber: number, item: number): string {
    const { global, offset, dimensions } = this.launch;
    const group = unflatten(groupNumber, this.groups);
    const first = map3(group, (id, d) => id * this.local[d]);
    const local = unflatten(
      item,
      map3(first, (start, d) => Math.min(this.local[d], global[d] - start)),
    );
    const show = (id: Size3): string =>
      dimensions === 1 ? String(id[0]) : `(${id.slice(0, dimensions).join(', ')})`;
    const name = `work-item ${show(map3(local, (id, d) => offset[d] + first[d] + id))}`;
    return this.observesGroups ? `${name} (local ${show(local)} in group ${show(group)})` : name;
  }
}

/** A kernel that cannot see its groups does not mind a smaller last one. Others get a size that divides the range. */
function chooseLocalSize(global: Size3, observesGroups: boolean): Size3 {
  let room = CHOSEN_GROUP_SIZE;
  return map3(global, (size) => {
    let chosen = Math.min(size, room);
    while (observesGroups && size % chosen !== 0) chosen--;
    room = Math.floor(room / chosen);
    return chosen;
  });
}
