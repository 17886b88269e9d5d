export interface Resource {
  release(): void;
}

/** Releases them in this order. */
export function allOf(...resources: Resource[]): Resource {
  return {
    release() {
      for (const resource of resources) resource.release();
    },
  };
}

/**
 * Counts what keeps an object alive, and frees its resource after the last of them.
 * It outlives an object that is collected, so nothing that it holds may refer to the object.
 */
export class Lifetime {
  /** The user's references: what the reference count queries show. */
  references = 1;
  destroyed = false;
  /** Implicit references, from children and from commands that are held back. */
  private holds = 0;
  private destructors: (() => void)[] | null = null;

  constructor(
    private readonly resource: Resource | null,
    private readonly parents: readonly Lifetime[],
  ) {
    for (const parent of parents) parent.hold();
  }

  release(): void {
    this.references--;
    this.destroyIfUnused();
  }

  /** Gives up all of the user's references. */
  abandon(): void {
    this.references = 0;
    this.destroyIfUnused();
  }

  hold(): void {
    this.holds++;
  }

  drop(): void {
    this.holds--;
    this.destroyIfUnused();
  }

  addDestructor(destructor: () => void): void {
    this.destructors ??= [];
    this.destructors.push(destructor);
  }

  private destroyIfUnused(): void {
    if (this.references > 0 || this.holds > 0 || this.destroyed) return;
    this.destroyed = true;
    this.resource?.release();
    for (const destructor of this.destructors?.reverse() ?? []) setImmediate(destructor);
    this.destructors = null;
    for (const parent of this.parents) parent.drop();
  }
}
