import { Allocator } from './allocator';
import { Blitter } from './blitter';
import { Connection } from './connection';
import { Downloads } from './downloads';
import { Operations } from './operations';
import { Pipelines } from './pipelines';
import { Timeline } from './timeline';
import { Uploads } from './uploads';

/** One worker with one WebGPU device, and all that the host keeps about it. Contexts share it until it is lost. */
export type Gpu = ReturnType<typeof openGpu>;

export function openGpu(adapterName: string, whileStarting?: () => void) {
  const connection = new Connection(adapterName, whileStarting);
  const operations = new Operations(connection);
  const timeline = new Timeline(connection, operations);
  const allocator = new Allocator(connection, operations, timeline);
  const pipelines = new Pipelines(operations);
  const blitter = new Blitter(operations, pipelines);
  const uploads = new Uploads(operations, allocator, blitter);
  const downloads = new Downloads(connection, operations, timeline);
  const { adapter } = connection;
  return {
    adapter,
    connection,
    operations,
    timeline,
    allocator,
    pipelines,
    blitter,
    uploads,
    downloads,
  } as const;
}
