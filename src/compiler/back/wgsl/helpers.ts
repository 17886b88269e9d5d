import { readFileSync } from 'node:fs';
import { join } from 'node:path';

let definitions: Map<string, string> | undefined;

function helperDefinitions(): Map<string, string> {
  definitions ??= new Map(
    readFileSync(join(__dirname, 'helpers.wgsl'), 'utf8')
      .split(/\r?\n\r?\n/)
      .flatMap((paragraph) => {
        const name = /^fn (\w+)/m.exec(paragraph)?.[1];
        return name ? [[name, paragraph.trim()] as const] : [];
      }),
  );
  return definitions;
}

/** The functions of `helpers.wgsl` that a shader uses. */
export class Helpers {
  private readonly used = new Map<string, string>();

  call(name: string, ...operands: string[]): string {
    this.include(name);
    return `${name}(${operands.join(', ')})`;
  }

  get code(): string[] {
    return [...this.used.values()];
  }

  private include(name: string): void {
    if (this.used.has(name)) return;
    const definition = helperDefinitions().get(name)!;
    this.used.set(name, definition);
    for (const [callee] of definition.matchAll(/\w+(?=\()/g)) {
      if (helperDefinitions().has(callee)) this.include(callee);
    }
  }
}
