/** The intermediate form as text, for people and snapshots. Nothing reads it back. */
import type {
  Allocation,
  Block,
  Constant,
  Expr,
  IrFunction,
  Local,
  MemoryStatement,
  Region,
  Statement,
} from './ir';
import { isFloat } from './scalar';
import { reachableFrom } from './walk';

/** The allocations, and then every function, callees first. */
export function printKernel(entry: IrFunction): string {
  const printer = new Printer();
  const functions = reachableFrom(entry).map((fn) => printer.function(fn));
  const allocations = [...printer.allocations].map(
    (each) => `${each.space} ${printer.globals.of(each)}: ${each.size} bytes, align ${each.align}`,
  );
  return [...(allocations.length > 0 ? [allocations.join('\n')] : []), ...functions].join('\n\n');
}

/** Without the blocks nested in it. */
export const printStatement = (statement: Statement): string => new Printer().statement(statement)[0]!;

/** Things that share a name get a number from the second on. */
class Names {
  private readonly given = new Map<object, string>();
  private readonly counts = new Map<string, number>();

  of(thing: { readonly name: string }): string {
    if (!this.given.has(thing)) {
      const count = (this.counts.get(thing.name) ?? 0) + 1;
      this.counts.set(thing.name, count);
      this.given.set(thing, count > 1 ? `${thing.name}.${count}` : thing.name);
    }
    return this.given.get(thing)!;
  }
}

class Printer {
  readonly globals = new Names();
  readonly allocations = new Set<Allocation>();
  private locals = new Names();

  function(fn: IrFunction): string {
    this.locals = new Names();
    const results = fn.results.length > 0 ? ` -> ${fn.results.join(', ')}` : '';
    return this.braced(`fn ${this.globals.of(fn)}(${this.declared(fn.parameters)})${results}`, fn.body).join(
      '\n',
    );
  }

  statement(statement: Statement): string[] {
    switch (statement.kind) {
      case 'assign':
        return [`${this.results([statement.target])}${this.expr(statement.value)}`];
      case 'call':
        return [
          `${this.results(statement.targets)}call ${this.globals.of(statement.callee)}(${this.list(statement.operands)})`,
        ];
      case 'builtIn':
        return [
          `${this.results(statement.targets)}${statement.family} ${statement.name}(${this.list(statement.operands)})`,
        ];
      case 'notice':
        return [
          `${this.results(statement.targets)}notice ${statement.subject.kind}(${this.list(statement.operands)})`,
        ];
      case 'if': {
        const accept = this.braced(`if ${this.expr(statement.condition)}`, statement.accept);
        return statement.reject.length > 0
          ? [...accept.slice(0, -1), ...this.braced('} else', statement.reject)]
          : accept;
      }
      case 'switch':
        return [
          `switch ${this.expr(statement.selector)} {`,
          ...indented(
            statement.cases.flatMap(({ values, body }) => this.braced(`case ${values.join(', ')}`, body)),
          ),
          ...indented(statement.otherwise.length > 0 ? this.braced('default', statement.otherwise) : []),
          '}',
        ];
      case 'loop': {
        const { body, continuing, exitIf } = statement;
        const lines = this.braced('loop', body);
        if (continuing.length > 0) lines.splice(-1, 1, ...this.braced('} continuing', continuing));
        return exitIf ? [...lines.slice(0, -1), `} until ${this.expr(exitIf)}`] : lines;
      }
      case 'break':
      case 'continue':
        return [statement.kind];
      case 'return':
        return [`return ${this.list(statement.values)}`.trimEnd()];
      case 'declare':
        return [`declare ${this.region(statement.allocation)}`];
      case 'subGroup':
        return [
          `${this.results(statement.targets)}subGroup ${statement.op}(${this.list(statement.operands)})`,
        ];
      case 'barrier':
        return [`barrier ${this.expr(statement.flags)}${statement.forSubGroups ? ', for sub-groups' : ''}`];
      case 'fence':
        return [`fence ${this.expr(statement.flags)}`];
      case 'check': {
        const { access, size, pointer, align, isAligned } = statement;
        return [
          `check ${access} of ${size} bytes [${this.expr(pointer)}]${isAligned ? '' : `, align ${align}`}`,
        ];
      }
      default:
        return [`${this.access(statement)}, align ${statement.align}`];
    }
  }

  private access(statement: MemoryStatement): string {
    const place = `[${this.expr(statement.pointer)}]`;
    const verb =
      'volatile' in statement && statement.volatile ? `volatile ${statement.kind}` : statement.kind;
    switch (statement.kind) {
      case 'load':
        return `${this.results(statement.targets)}${verb} ${place}`;
      case 'store':
        return `${verb} ${statement.values[0]?.type} ${place} = ${this.list(statement.values)}`;
      case 'copy':
        return `copy ${statement.size} bytes ${place} = [${this.expr(statement.source)}]`;
      case 'clear':
        return `clear ${statement.size} bytes ${place}`;
      case 'atomic':
        return `${this.results([statement.target])}atomic ${statement.op} ${place} ${this.list(statement.operands)}`;
    }
  }

  private braced(head: string, block: Block): string[] {
    return [`${head} {`, ...indented(block.flatMap((statement) => this.statement(statement))), '}'];
  }

  private declared(locals: readonly Local[]): string {
    return locals.map((local) => `${this.locals.of(local)}: ${local.type}`).join(', ');
  }

  private results(targets: readonly Local[]): string {
    return targets.length > 0 ? `${this.declared(targets)} = ` : '';
  }

  private list(values: readonly Expr[]): string {
    return values.map((value) => this.expr(value)).join(', ');
  }

  private expr(expr: Expr): string {
    switch (expr.kind) {
      case 'constant':
        return constantText(expr);
      case 'local':
        return this.locals.of(expr.local);
      case 'region':
        return `&${this.region(expr.region)}`;
      case 'argument':
        return `arg${expr.index}${expr.offset > 0 ? `@${expr.offset}` : ''}`;
      case 'launch':
        return `${expr.value}.${'xyz'[expr.dimension]}`;
      case 'image':
        return `${expr.property}(${this.expr(expr.image)})`;
      case 'address':
      case 'size':
        return `${expr.kind}(&arg${expr.index})`;
      case 'op': {
        const detail =
          expr.op === 'convert' || expr.op === 'bitcast' ? `.${expr.type}` : expr.noWrap ? '.nowrap' : '';
        return `${expr.op}${detail}(${this.list(expr.operands)})`;
      }
    }
  }

  private region(region: Region): string {
    if (region.kind !== 'allocation') return region.kind === 'argument' ? `arg${region.index}` : region.kind;
    this.allocations.add(region);
    return this.globals.of(region);
  }
}

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

function constantText({ type, value }: Constant): string {
  if (type === 'bool') return String(value === 1);
  const text = Object.is(value, -0) ? '-0' : String(value);
  return isFloat(type) && /^-?\d+$/.test(text) ? `${text}.0` : text;
}
