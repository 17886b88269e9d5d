import { openTraceFile, STANDARD_ERROR, writeAll } from '../../host/trace-files';
import type { CallRecord, Tracer } from './tracing';

/** One line for each call. */
export class CallLog implements Tracer {
  private readonly descriptor: number;

  /** @param path Null for standard error. */
  constructor(path: string | null) {
    this.descriptor = path === null ? STANDARD_ERROR : openTraceFile(path);
  }

  called({ entryPoint, arguments: args, outcome, start, end }: CallRecord): void {
    const line = `${entryPoint}(${args}) -> ${outcome.replaceAll('\n', '\\n')}`;
    writeAll(this.descriptor, `${line}  [${(end - start).toFixed(3)} ms]\n`);
  }
}
