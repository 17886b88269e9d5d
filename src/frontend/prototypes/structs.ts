/** The fields of C's structs, declared like parameters and in C's order. */
import { bytes, handle, integer, list, memory, pointer, size, sizes, struct, uint } from './parameter';

const listOf = (type: string, name: string, count: string) => list(struct(type, name), count);

export const structs = {
  cl_image_format: [
    integer('cl_channel_order', 'image_channel_order'),
    integer('cl_channel_type', 'image_channel_data_type'),
  ],
  cl_image_desc: [
    integer('cl_mem_object_type', 'image_type'),
    ...sizes(
      'image_width',
      'image_height',
      'image_depth',
      'image_array_size',
      'image_row_pitch',
      'image_slice_pitch',
    ),
    uint('num_mip_levels'),
    uint('num_samples'),
    memory('mem_object'),
  ],
  cl_buffer_region: sizes('origin', 'size'),
  cl_mutable_dispatch_arg_khr: [uint('arg_index'), size('arg_size'), list(bytes('arg_value'), 'arg_size')],
  /** The same struct, where `arg_value` is the value itself. */
  svmArgument: [uint('arg_index'), size('arg_size'), pointer('arg_value')],
  cl_mutable_dispatch_exec_info_khr: [
    uint('param_name'),
    size('param_value_size'),
    list(bytes('param_value'), 'param_value_size'),
  ],
  cl_mutable_dispatch_config_khr: [
    handle('cl_mutable_command_khr', 'command'),
    ...['num_args', 'num_svm_args', 'num_exec_infos', 'work_dim'].map(uint),
    listOf('cl_mutable_dispatch_arg_khr', 'arg_list', 'num_args'),
    listOf('svmArgument', 'arg_svm_list', 'num_svm_args'),
    listOf('cl_mutable_dispatch_exec_info_khr', 'exec_info_list', 'num_exec_infos'),
    ...sizes('global_work_offset', 'global_work_size', 'local_work_size').map((item) =>
      list(item, 'work_dim'),
    ),
  ],
};
