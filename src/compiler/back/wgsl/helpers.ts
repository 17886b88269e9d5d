import { embedded } from '../../embedded';

let definitions: Map<string, string> | undefined;

function helperDefinitions(): Map<string, string> {
  definitions ??= new Map(
    embedded['back/wgsl/helpers.wgsl']!.split(/\r?\n\r?\n/).flatMap((paragraph) => {
      const name = /^fn (\w+)/m.exec(paragraph)?.[1];
      return name ? [[name, paragraph.trim()] as const] : [];
    }),
  );
  return definitions;
}

/** The functions of `helpers.wgsl` that a shader uses, and those that are written for it. */
export class Helpers {
  private readonly used = new Map<string, string>();

  call(name: string, ...operands: string[]): string {
    this.used.set(name, helperDefinitions().get(name)!);
    return `${name}(${operands.join(', ')})`;
  }

  define(name: string, code: string): void {
    this.used.set(name, code);
  }

  get code(): string[] {
    return [...this.used.values()];
  }
}
