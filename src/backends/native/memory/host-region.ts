import { volumeOf } from '../../../common/size3';
import { endOf, type Footprint } from '../../formats/footprint';

/** The rows of a user's array that a transfer touches. */
export class HostRegion {
  /** Without padding. */
  readonly size: number;

  constructor(
    readonly host: Uint8Array,
    readonly rows: Footprint,
  ) {
    this.size = volumeOf(rows.region);
  }

  /** False once the user has detached or shrunk the array. */
  get isIntact(): boolean {
    return this.host.length >= endOf(this.rows);
  }
}
