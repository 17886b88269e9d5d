import { Handle, type ObjectKind } from './handle';
import { Lifetime, type Resource } from './lifetime';
import { watchers } from './watchers';

const collector = new FinalizationRegistry<Lifetime>((lifetime) => lifetime.abandon());
const noParents: readonly Lifetime[] = [];

let unreleased = 0;

/** How many objects users have made and not fully released. Platforms and root devices do not count. */
export function unreleasedObjectCount(): number {
  return unreleased;
}

function noteAcquired(object: CLObject): void {
  unreleased++;
  watchers.ownership?.acquired(object);
}

/** An object and its handle refer to each other, so the collector takes both or neither. */
export abstract class CLObject<Name extends string = string> {
  readonly handle: Handle<Name>;
  private readonly lifetime: Lifetime;
  /** Whether a query or callback has handed out the handle. It then stays usable for as long as the object lives. */
  private exposed = false;
  private lentReferences = 0;

  /**
   * @param resource Released when the object is destroyed or collected. It must not refer to the object.
   * @param parents Kept alive by implicit references for as long as this object lives.
   * @param ownership A `collected` object is destroyed once it is unreachable. Nobody owns a `permanent` one.
   */
  constructor(
    readonly kind: ObjectKind<Name>,
    resource: Resource | null,
    parents: readonly CLObject[],
    private readonly ownership: 'collected' | 'manual' | 'permanent' = 'collected',
  ) {
    this.handle = new Handle(kind, this);
    this.lifetime = new Lifetime(
      resource,
      parents.length === 0 ? noParents : parents.map((parent) => parent.lifetime),
    );
    if (ownership === 'collected') collector.register(this, this.lifetime, this.lifetime);
    if (ownership !== 'permanent') noteAcquired(this);
  }

  get referenceCount(): number {
    return this.lifetime.references;
  }

  get destroyed(): boolean {
    return this.lifetime.destroyed;
  }

  /** Whether users may pass the handle. */
  get usable(): boolean {
    return this.lifetime.references > 0 || (this.exposed && !this.lifetime.destroyed);
  }

  get releasable(): boolean {
    return this.lifetime.references > 0 || this.lentReferences > 0;
  }

  retain(): void {
    if (this.ownership === 'permanent' || this.lifetime.references++ > 0) return;
    noteAcquired(this);
    if (this.ownership === 'collected') collector.register(this, this.lifetime, this.lifetime);
  }

  release(): void {
    if (this.ownership === 'permanent') return;
    if (this.lifetime.references === 0) {
      this.lentReferences--;
      return;
    }
    if (this.lifetime.references === 1) {
      unreleased--;
      watchers.ownership?.released(this);
      // The collector only reports between tasks, so its records would pile up in a long loop.
      if (this.ownership === 'collected') collector.unregister(this.lifetime);
      this.onLastRelease();
    }
    this.lifetime.release();
  }

  /** Takes an implicit reference, which no count shows. */
  hold(): void {
    this.lifetime.hold();
  }

  drop(): void {
    this.lifetime.drop();
  }

  /** The handle, for a query's result or a callback's argument. */
  expose(): Handle<Name> {
    this.exposed = true;
    return this.handle;
  }

  /** Calls back later, and keeps the object alive and its handle usable until that has returned. */
  callBack(callback: (handle: Handle<Name>) => void): void {
    this.hold();
    setImmediate(() => {
      try {
        callback(this.expose());
      } finally {
        this.drop();
      }
    });
  }

  /**
   * Allows one extra release, which does nothing. In the other bindings, a query retains the handle that it returns.
   */
  lendReference(): void {
    this.lentReferences++;
  }

  /** Destructors run later, last first. One that refers to the handle keeps the object from the collector. */
  onDestroy(destructor: (handle: Handle<Name>) => void): void {
    this.lifetime.addDestructor(bindWeakly(destructor, this.kind, new WeakRef(this.handle)));
  }

  /** Runs just before the user's last reference goes. */
  protected onLastRelease(): void {}
}

function bindWeakly<Name extends string>(
  destructor: (handle: Handle<Name>) => void,
  kind: ObjectKind<Name>,
  handle: WeakRef<Handle<Name>>,
): () => void {
  return () => destructor(handle.deref() ?? new Handle(kind));
}

/** A class of objects, as decoders take it. */
export interface ObjectClass<T extends CLObject> {
  readonly kind: ObjectKind;
  readonly prototype: T;
}
