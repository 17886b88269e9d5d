/** Private pages in the client, at addresses that the server chooses. */
import type { ForeignRange } from '../../../objects/queue/foreign-memory';

export class Reservations {
  /** How many ranges start or end in a page. Only those pages can be shared by two. */
  private readonly edges = new Map<number, number>();

  /** @param map Returns false if some page is taken. */
  constructor(
    private readonly pageSize: number,
    private readonly map: (address: number, size: number) => boolean,
    private readonly unmap: (address: number, size: number) => void,
  ) {}

  add(range: ForeignRange): boolean {
    const [address, size] = this.unsharedPagesOf(range);
    if (size > 0 && !this.map(address, size)) return false;
    for (const page of this.edgesOf(range)) this.edges.set(page, (this.edges.get(page) ?? 0) + 1);
    return true;
  }

  delete(range: ForeignRange): void {
    for (const page of this.edgesOf(range)) {
      const count = this.edges.get(page)! - 1;
      if (count > 0) this.edges.set(page, count);
      else this.edges.delete(page);
    }
    const [address, size] = this.unsharedPagesOf(range);
    if (size > 0) this.unmap(address, size);
  }

  private edgesOf({ start, end }: ForeignRange): [first: number, last: number] {
    return [Math.floor(start / this.pageSize), Math.floor((end - 1) / this.pageSize)];
  }

  private unsharedPagesOf(range: ForeignRange): [address: number, size: number] {
    const [first, last] = this.edgesOf(range);
    const from = this.edges.has(first) ? first + 1 : first;
    const to = this.edges.has(last) ? last : last + 1;
    return [from * this.pageSize, (to - from) * this.pageSize];
  }
}
