/** The calls that enqueue a command or record one, and the life of a command buffer. */
import {
  bool,
  bytes,
  callback,
  cOnly,
  counted,
  creating,
  event,
  flags,
  handle,
  integer,
  kernel,
  list,
  memory,
  onRequest,
  orNull,
  out,
  type Parameter,
  pointer,
  properties,
  query,
  queue,
  returning,
  size,
  sized,
  sizes,
  status,
  struct,
  triples,
  uint,
  userData,
  waitOptions,
} from './parameter';

type Operands = (Parameter | Parameter[])[];

const events = [
  ...counted('num_events_in_wait_list', orNull(handle('cl_event', 'event_wait_list'))),
  onRequest(event),
];
const enqueuing = (...operands: Operands) => status(queue, ...operands, events);

const commandBuffer = handle('cl_command_buffer_khr', 'command_buffer');
const mutableHandle = handle('cl_mutable_command_khr', 'mutable_handle');
const recordingHead = [commandBuffer, orNull(queue), properties('cl_command_properties_khr')];
const syncPoints = [
  ...counted('num_sync_points_in_wait_list', orNull(integer('cl_sync_point_khr', 'sync_point_wait_list'))),
  out(integer('cl_sync_point_khr', 'sync_point')),
];
const recording = (...operands: Operands) =>
  status(recordingHead, ...operands, syncPoints, out(mutableHandle));

const [buffer, image] = [memory('buffer'), memory('image')];
const mapFlags = flags('cl_map_flags', 'map_flags', 'mapFlags');
const migrationFlags = flags('cl_mem_migration_flags', 'flags');
const box = triples('origin', 'region');
const target: Parameter = { ...bytes('ptr'), out: true };
const pattern = sized('pattern', 'pattern_size');
const svmPointers = pointer('svm_pointers');
const queues = handle('cl_command_queue', 'queues');
const rectangles = [
  ...triples('buffer_origin', 'host_origin', 'region'),
  ...sizes('buffer_row_pitch', 'buffer_slice_pitch', 'host_row_pitch', 'host_slice_pitch'),
];

// The operands of the commands that can be both enqueued and recorded.
const copyBuffer = [memory('src_buffer'), memory('dst_buffer'), sizes('src_offset', 'dst_offset', 'size')];
const copyRect = [
  memory('src_buffer'),
  memory('dst_buffer'),
  triples('src_origin', 'dst_origin', 'region'),
  sizes('src_row_pitch', 'src_slice_pitch', 'dst_row_pitch', 'dst_slice_pitch'),
];
const fillBuffer = [buffer, pattern, sizes('offset', 'size')];
const copyImage = [memory('src_image'), memory('dst_image'), triples('src_origin', 'dst_origin', 'region')];
const copyImageToBuffer = [
  memory('src_image'),
  memory('dst_buffer'),
  triples('src_origin', 'region'),
  size('dst_offset'),
];
const copyBufferToImage = [
  memory('src_buffer'),
  memory('dst_image'),
  size('src_offset'),
  triples('dst_origin', 'region'),
];
const fillImage = [image, bytes('fill_color'), box];
const copySvm = [pointer('dst_ptr'), pointer('src_ptr'), size('size')];
const fillSvm = [pointer('svm_ptr'), pattern, size('size')];
const launch = [
  kernel,
  uint('work_dim'),
  sizes('global_work_offset', 'global_work_size', 'local_work_size').map((item) =>
    orNull(list(item, 'work_dim')),
  ),
];

export const commandPrototypes = {
  clEnqueueReadBuffer: enqueuing(
    buffer,
    bool('blocking_read'),
    sizes('offset', 'size'),
    list(target, 'size'),
  ),
  clEnqueueWriteBuffer: enqueuing(
    buffer,
    bool('blocking_write'),
    sizes('offset', 'size'),
    list(bytes('ptr'), 'size'),
  ),
  clEnqueueReadBufferRect: enqueuing(buffer, bool('blocking_read'), rectangles, target),
  clEnqueueWriteBufferRect: enqueuing(buffer, bool('blocking_write'), rectangles, bytes('ptr')),
  clEnqueueCopyBuffer: enqueuing(...copyBuffer),
  clEnqueueCopyBufferRect: enqueuing(...copyRect),
  clEnqueueFillBuffer: enqueuing(...fillBuffer),
  clEnqueueMigrateMemObjects: enqueuing(counted('num_mem_objects', memory('mem_objects')), migrationFlags),

  clEnqueueReadImage: enqueuing(image, bool('blocking_read'), box, sizes('row_pitch', 'slice_pitch'), target),
  clEnqueueWriteImage: enqueuing(
    image,
    bool('blocking_write'),
    box,
    sizes('input_row_pitch', 'input_slice_pitch'),
    bytes('ptr'),
  ),
  clEnqueueFillImage: enqueuing(...fillImage),
  clEnqueueCopyImage: enqueuing(...copyImage),
  clEnqueueCopyImageToBuffer: enqueuing(...copyImageToBuffer),
  clEnqueueCopyBufferToImage: enqueuing(...copyBufferToImage),

  clEnqueueMapBuffer: creating(
    'void *',
    queue,
    buffer,
    bool('blocking_map'),
    mapFlags,
    sizes('offset', 'size'),
    events,
  ),
  clEnqueueMapImage: creating(
    'void *',
    queue,
    image,
    bool('blocking_map'),
    mapFlags,
    box,
    sizes('image_row_pitch', 'image_slice_pitch').map(out),
    events,
  ),
  clEnqueueUnmapMemObject: enqueuing(memory('memobj'), pointer('mapped_ptr')),

  clEnqueueSVMFree: enqueuing(
    counted('num_svm_pointers', orNull(svmPointers)),
    orNull(callback('pfn_free_func')),
    userData,
  ),
  clEnqueueSVMMemcpy: enqueuing(bool('blocking_copy'), ...copySvm),
  clEnqueueSVMMemFill: enqueuing(...fillSvm),
  clEnqueueSVMMap: enqueuing(bool('blocking_map'), mapFlags, pointer('svm_ptr'), size('size')),
  clEnqueueSVMUnmap: enqueuing(pointer('svm_ptr')),
  clEnqueueSVMMigrateMem: enqueuing(
    counted('num_svm_pointers', svmPointers),
    orNull(list(size('sizes'), 'num_svm_pointers')),
    migrationFlags,
  ),

  clEnqueueNDRangeKernel: enqueuing(...launch),
  clWarmUpAsync: returning(null, queue, ...launch, waitOptions),
  clEnqueueTask: enqueuing(kernel),
  clEnqueueNativeKernel: enqueuing(
    callback('user_func'),
    sized('args', 'cb_args'),
    counted('num_mem_objects', memory('mem_list')),
    list(pointer('args_mem_loc'), 'num_mem_objects'),
  ),
  clEnqueueMarkerWithWaitList: enqueuing(),
  clEnqueueBarrierWithWaitList: enqueuing(),
  clEnqueueMarker: status(queue, onRequest(event)),
  clEnqueueBarrier: status(queue),

  clCreateCommandBufferKHR: creating(
    'cl_command_buffer_khr',
    counted('num_queues', queues),
    properties('cl_command_buffer_properties_khr'),
  ),
  clRetainCommandBufferKHR: status(commandBuffer),
  clReleaseCommandBufferKHR: status(commandBuffer),
  clFinalizeCommandBufferKHR: status(commandBuffer),
  clEnqueueCommandBufferKHR: status(counted('num_queues', orNull(queues)), commandBuffer, events),
  clUpdateMutableCommandsKHR: status(
    commandBuffer,
    counted('num_configs', cOnly(orNull(integer('cl_command_buffer_update_type_khr', 'config_types')))),
    orNull({ ...list(struct('cl_mutable_dispatch_config_khr', 'configs'), 'num_configs'), indirect: true }),
  ),
  clGetCommandBufferInfoKHR: query('cl_command_buffer_info_khr', commandBuffer),
  clGetMutableCommandInfoKHR: query(
    'cl_mutable_command_info_khr',
    handle('cl_mutable_command_khr', 'command'),
  ),

  clCommandNDRangeKernelKHR: status(recordingHead, ...launch, syncPoints, onRequest(mutableHandle)),
  clCommandBarrierWithWaitListKHR: recording(),
  clCommandCopyBufferKHR: recording(...copyBuffer),
  clCommandCopyBufferRectKHR: recording(...copyRect),
  clCommandCopyBufferToImageKHR: recording(...copyBufferToImage),
  clCommandCopyImageKHR: recording(...copyImage),
  clCommandCopyImageToBufferKHR: recording(...copyImageToBuffer),
  clCommandFillBufferKHR: recording(...fillBuffer),
  clCommandFillImageKHR: recording(...fillImage),
  clCommandSVMMemcpyKHR: recording(...copySvm),
  clCommandSVMMemFillKHR: recording(...fillSvm),
};
