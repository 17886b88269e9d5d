/** An origin, offset or extent. Unused dimensions hold 0 in an origin and 1 in an extent. */
export type Size3 = readonly [number, number, number];

export function volumeOf(extent: Size3): number {
  return extent[0] * extent[1] * extent[2];
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export interface NDRange {
  readonly dimensions: number;
  readonly offset: Size3;
  readonly global: Size3;
  readonly local: Size3 | null;
}
