/** Gives each thing a WGSL name. The closing number keeps it apart from every other name and reserved word. */
export class Names {
  private readonly given = new Map<object, string>();
  private readonly counts = new Map<string, number>();

  of(thing: { readonly name: string }): string {
    if (!this.given.has(thing)) this.given.set(thing, this.fresh(thing.name));
    return this.given.get(thing)!;
  }

  fresh(hint: string): string {
    const stem =
      hint
        .replace(/[^A-Za-z0-9]+/g, '_')
        .replace(/^[_0-9]+|_$/g, '')
        .slice(0, 40) || 't';
    const count = (this.counts.get(stem) ?? 0) + 1;
    this.counts.set(stem, count);
    return `${stem}_${count}`;
  }
}
