import { type Size3, volumeOf } from '../../../common/size3';

/** The rows of a user's array that a transfer touches. */
export class HostRegion {
  /** Without padding. */
  readonly size: number;
  /** From the start of the array to the end of the last row. */
  private readonly end: number;

  /** @param extent Bytes in a row, rows in a slice, and slices. */
  constructor(
    readonly host: Uint8Array,
    readonly start: number,
    readonly extent: Size3,
    readonly rowPitch: number,
    readonly slicePitch: number,
  ) {
    this.size = volumeOf(extent);
    this.end = start + (extent[2] - 1) * slicePitch + (extent[1] - 1) * rowPitch + extent[0];
  }

  static of(host: Uint8Array, size: number): HostRegion {
    return new HostRegion(host, 0, [size, 1, 1], size, size);
  }

  get isContiguous(): boolean {
    return this.end - this.start === this.size;
  }

  /** False once the user has detached or shrunk the array. */
  get isIntact(): boolean {
    return this.host.length >= this.end;
  }

  gather(packed: Uint8Array): void {
    this.forEachRun((hostAt, packedAt, size) =>
      packed.set(this.host.subarray(hostAt, hostAt + size), packedAt),
    );
  }

  scatter(packed: Uint8Array): void {
    this.forEachRun((hostAt, packedAt, size) =>
      this.host.set(packed.subarray(packedAt, packedAt + size), hostAt),
    );
  }

  private forEachRun(visit: (hostAt: number, packedAt: number, size: number) => void): void {
    if (this.isContiguous) {
      visit(this.start, 0, this.size);
      return;
    }
    const [rowSize, rows, slices] = this.extent;
    for (let slice = 0; slice < slices; slice++) {
      for (let row = 0; row < rows; row++)
        visit(
          this.start + slice * this.slicePitch + row * this.rowPitch,
          (slice * rows + row) * rowSize,
          rowSize,
        );
    }
  }
}
