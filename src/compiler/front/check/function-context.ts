import type { Diagnostics, Location } from '../../diagnostics';
import type { Exits } from './flow';
import type { CaseLabel, Expression, FunctionBody, Label, UserFunction } from './tree';

export interface SwitchContext {
  readonly selector: Expression;
  readonly isReachable: boolean;
  /** Whether a case is anything but an enumerator. If not, the cases are taken to cover their enum. */
  hasPlainCase: boolean;
  readonly cases: { readonly label: CaseLabel; readonly location: Location }[];
}

/** A function's body, or a statement expression, which no jump may enter. */
interface JumpRegion {
  readonly parent: JumpRegion | null;
  /** In the condition or step of a loop, from where no jump may leave either. */
  readonly isSealed: boolean;
}

/** Where the jumps from the statement being checked would lead. */
export interface Surroundings {
  readonly breakable: Exits | null;
  readonly loop: Exits | null;
  readonly canReturn: boolean;
  readonly inLoopHeader: boolean;
  readonly switch: SwitchContext | null;
  readonly region: JumpRegion;
}

/** What is gathered while one function's body is checked. */
export class FunctionContext {
  readonly calls: FunctionBody['calls'][number][] = [];
  private readonly labels = new Map<string, Label>();
  private readonly placed = new Map<Label, JumpRegion>();
  private readonly gotos: { label: Label; region: JumpRegion; location: Location }[] = [];
  hasReturn = false;
  surroundings: Surroundings = {
    breakable: null,
    loop: null,
    canReturn: true,
    inLoopHeader: false,
    switch: null,
    region: { parent: null, isSealed: true },
  };

  constructor(
    readonly symbol: UserFunction,
    private readonly diagnostics: Diagnostics,
  ) {}

  get labelCount(): number {
    return this.placed.size;
  }

  within<Result>(change: Partial<Surroundings>, check: () => Result): Result {
    const { surroundings } = this;
    this.surroundings = { ...surroundings, ...change };
    try {
      return check();
    } finally {
      this.surroundings = surroundings;
    }
  }

  withinStatementExpression<Result>(check: () => Result): Result {
    const { region: parent, inLoopHeader: isSealed } = this.surroundings;
    const exits = isSealed ? { breakable: null, loop: null, canReturn: false } : {};
    return this.within({ ...exits, inLoopHeader: false, switch: null, region: { parent, isSealed } }, check);
  }

  placeLabel(name: string, location: Location): Label {
    const label = this.labelNamed(name);
    if (this.placed.has(label)) this.diagnostics.error(location, `redefinition of label '${name}'`);
    this.placed.set(label, this.surroundings.region);
    return label;
  }

  jumpTo(name: string, location: Location): Label {
    const label = this.labelNamed(name);
    this.gotos.push({ label, region: this.surroundings.region, location });
    return label;
  }

  checkJumps(): void {
    for (const { label, region, location } of this.gotos) {
      const destination = this.placed.get(label);
      let reached = region;
      while (reached !== destination && !reached.isSealed) reached = reached.parent!;
      if (!destination) this.diagnostics.error(location, `use of undeclared label '${label.name}'`);
      else if (reached !== destination) {
        this.diagnostics.error(
          location,
          "cannot jump into a statement expression, or out of a loop's header",
        );
      }
    }
  }

  private labelNamed(name: string): Label {
    if (!this.labels.has(name)) this.labels.set(name, { name });
    return this.labels.get(name)!;
  }
}
