/** Writes the statements of one function. */
import { MAX_PARAMETERS } from '../../analysis/uniformity';
import { goesOnIf } from '../../ir/build';
import type {
  Assign,
  Block,
  Call,
  Expr,
  IrFunction,
  Local,
  Loop,
  ScalarType,
  Statement,
  Switch,
} from '../../ir/ir';
import { normalise } from '../../ir/scalar';
import { jumpsOut } from '../../ir/walk';
import { notLowered } from '../not-lowered';
import { type Written, writeAtomic, writeLoad, writeStore } from './accesses';
import { expression } from './expressions';
import { coversSpace, fenceCode } from './fences';
import { bare, integerLiteral, wgslType } from './scalars';
import { Scopes } from './scopes';
import type { Shader } from './shader';
import { writeSubGroup } from './sub-groups';

interface LoopHeader {
  readonly start?: Assign | undefined;
  readonly condition: Expr;
  readonly step?: Assign;
}

export function writeFunction(fn: IrFunction, shader: Shader): string {
  const name = shader.names.of(fn);
  const structOf = (struct: string, members: readonly { type: ScalarType }[]): string =>
    `struct ${struct} { ${members.map(({ type }, at) => `v${at}: ${wgslType(type)}`).join(', ')} }`;
  const { parameters, body } = new FunctionWriter(fn, shader).write();
  const result = resultTypeOf(fn, shader);
  const results = fn.results.map((type) => ({ type }));
  return [
    ...(takesStruct(fn) ? [structOf(`${name}_operands`, fn.parameters)] : []),
    ...(results.length > 1 ? [structOf(result, results)] : []),
    `fn ${name}(${parameters.join(', ')})${result ? ` -> ${result}` : ''} {`,
    ...body,
    '}',
  ].join('\n');
}

export function writeBody(fn: IrFunction, shader: Shader): string[] {
  return new FunctionWriter(fn, shader).write().body;
}

const takesStruct = (fn: IrFunction): boolean => fn.parameters.length > MAX_PARAMETERS;

/** Empty if the function returns nothing. */
function resultTypeOf(fn: IrFunction, { names }: Shader): string {
  if (fn.results.length > 1) return `${names.of(fn)}_results`;
  return fn.results[0] ? wgslType(fn.results[0]) : '';
}

class FunctionWriter {
  private readonly lines: string[] = [];
  private readonly scopes: Scopes;
  private readonly resultType: string;
  private readonly assigned = new Set<Local>();
  private indent = '  ';

  constructor(
    private readonly fn: IrFunction,
    private readonly shader: Shader,
  ) {
    this.scopes = new Scopes(fn);
    this.resultType = resultTypeOf(fn, shader);
  }

  write(): { parameters: string[]; body: string[] } {
    const { fn, scopes, resultType } = this;
    const { names, storage } = this.shader;
    for (const declaration of storage.variablesOf(fn)) this.line(declaration);
    const parameters = this.parameters();
    for (const local of scopes.hoisted) this.line(`var ${names.of(local)}: ${wgslType(local.type)};`);
    this.block(fn.body);
    if (resultType && fn.body.at(-1)?.kind !== 'return') this.line(`return ${resultType}();`);
    return { parameters, body: this.lines };
  }

  /** WGSL's parameters cannot be assigned, so those that are get a copy. */
  private parameters(): string[] {
    const { fn } = this;
    const { names } = this.shader;
    if (takesStruct(fn)) {
      for (const [at, local] of fn.parameters.entries())
        this.line(`var ${names.of(local)} = operands.v${at};`);
      return [`operands: ${names.of(fn)}_operands`];
    }
    return fn.parameters.map((local) => {
      if (!this.scopes.isWritten(local)) return `${names.of(local)}: ${wgslType(local.type)}`;
      const given = names.fresh(local.name);
      this.line(`var ${names.of(local)} = ${given};`);
      return `${given}: ${wgslType(local.type)}`;
    });
  }

  private line(text: string): void {
    this.lines.push(this.indent + text);
  }

  private code(expr: Expr): string {
    return bare(expression(expr, this.shader));
  }

  private nested(header: string, write: () => void): void {
    this.line(`${header} {`);
    this.indent += '  ';
    write();
    this.indent = this.indent.slice(2);
    this.line('}');
  }

  private block(block: Block): void {
    const headers = new Map(
      block.flatMap((statement) =>
        statement.kind === 'loop' ? [[statement, this.headerOf(statement)]] : [],
      ),
    );
    const moved = new Set<Statement | undefined>(Array.from(headers.values(), (header) => header?.start));
    for (const statement of block) {
      if (statement.kind === 'loop') this.loop(statement, headers.get(statement));
      else if (!moved.has(statement)) this.statement(statement);
    }
  }

  private statement(statement: Exclude<Statement, Loop>): void {
    switch (statement.kind) {
      case 'assign':
        this.assign(statement.target, this.code(statement.value));
        break;
      case 'load':
        this.deliver(writeLoad(statement, this.shader), statement.targets);
        break;
      case 'store':
        this.deliver(writeStore(statement, this.shader), []);
        break;
      case 'atomic':
        this.deliver(writeAtomic(statement, this.shader), [statement.target]);
        break;
      case 'subGroup':
        this.deliver(writeSubGroup(statement, this.shader), statement.targets);
        break;
      case 'call':
        this.call(statement);
        break;
      case 'if':
        this.if(statement.condition, statement.accept, statement.reject);
        break;
      case 'switch':
        this.switch(statement);
        break;
      case 'break':
      case 'continue':
        this.line(`${statement.kind};`);
        break;
      case 'return':
        this.return(statement.values);
        break;
      case 'barrier':
        this.barrier(statement.flags);
        break;
      case 'fence':
        if (this.shader.storage.hasFenced) this.line(fenceCode(this.shader.parameters));
        break;
      case 'declare':
        break;
      default:
        throw notLowered('WGSL', `a statement of kind ${statement.kind}`);
    }
  }

  private if(condition: Expr, accept: Block, reject: Block): void {
    this.nested(`if ${this.code(condition)}`, () => this.block(accept));
    if (reject.length > 0) this.nested(`${this.lines.pop()!.trim()} else`, () => this.block(reject));
  }

  private assignment(target: Local, value: string): string {
    const keyword = !this.assigned.has(target) && this.scopes.keywordOf(target);
    this.assigned.add(target);
    return `${keyword ? `${keyword} ` : ''}${this.shader.names.of(target)} = ${value}`;
  }

  private assign(target: Local, value: string): void {
    this.line(`${this.assignment(target, value)};`);
  }

  private deliver({ lines, values }: Written, targets: readonly Local[]): void {
    for (const line of lines) this.line(line);
    for (const [at, target] of targets.entries()) {
      if (this.scopes.isRead(target)) this.assign(target, values[at]!);
    }
  }

  private call({ callee, operands, targets }: Call): void {
    const codes = operands.map((operand) => expression(operand, this.shader));
    const name = this.shader.names.of(callee);
    const list = codes.join(', ');
    const call = `${name}(${takesStruct(callee) ? `${name}_operands(${list})` : list})`;
    if (targets.length === 0) this.line(`${call};`);
    else if (targets.length === 1) this.assign(targets[0]!, call);
    else {
      const results = this.shader.names.fresh('results');
      this.deliver(
        { lines: [`let ${results} = ${call};`], values: targets.map((_, at) => `${results}.v${at}`) },
        targets,
      );
    }
  }

  private return(values: readonly Expr[]): void {
    const codes = values.map((value) => expression(value, this.shader));
    const value =
      codes.length === 1 ? bare(codes[0]!) : this.resultType && `${this.resultType}(${codes.join(', ')})`;
    this.line(value ? `return ${value};` : 'return;');
  }

  /** Local memory is always fenced: that is free on a GPU, and kernels that name the wrong fence work natively. */
  private barrier(flags: Expr): void {
    this.line('workgroupBarrier();');
    if (coversSpace(flags, 'storage')) this.line('storageBarrier();');
  }

  private switch({ selector, cases, otherwise }: Switch): void {
    const literal = (value: number): string => integerLiteral(selector.type, normalise(selector.type, value));
    this.nested(`switch ${this.code(selector)}`, () => {
      for (const { values, body } of cases)
        this.nested(`case ${values.map(literal).join(', ')}`, () => this.block(body));
      this.nested('default', () => this.block(otherwise));
    });
  }

  /** Undefined unless the loop has the shape of a `for` or a `while`. */
  private headerOf(loop: Loop): LoopHeader | undefined {
    const condition = goesOnIf(loop.body[0]);
    const [step, ...others] = loop.continuing;
    if (!condition || loop.exitIf || others.length > 0) return undefined;
    if (!step) return { condition };
    return step.kind === 'assign'
      ? { start: this.scopes.startOf(step.target, loop), condition, step }
      : undefined;
  }

  private loop(loop: Loop, header: LoopHeader | undefined): void {
    if (loop.remark) this.line(`// ${loop.remark}`);
    if (header) {
      const [start, step] = [header.start, header.step].map((part) =>
        part ? this.assignment(part.target, this.code(part.value)) : '',
      );
      const condition = this.code(header.condition);
      const text = step ? `for (${start}; ${condition}; ${step})` : `while ${condition}`;
      this.nested(text, () => this.block(loop.body.slice(1)));
      return;
    }
    this.nested('loop', () => {
      // WGSL refuses a loop without a way out, even where a `return` or the kernel's input is the way.
      if (!jumpsOut(loop.body, 'break')) this.line('if false { break; }');
      this.block(loop.body);
      if (loop.continuing.length === 0 && !loop.exitIf) return;
      this.nested('continuing', () => {
        this.block(loop.continuing);
        if (loop.exitIf) this.line(`break if ${this.code(loop.exitIf)};`);
      });
    });
  }
}
