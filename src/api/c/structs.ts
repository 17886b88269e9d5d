/** C's structs, as objects with C's field names. */
import type { ImageFormat } from '../../backends/backend';
import type { ChannelFormat, ImageDescriptor } from '../../frontend/decode/memory';
import type { Nullable, Size } from '../../frontend/decode/values';
import type { MemoryHandle } from '../../objects/handle';

export interface cl_image_format {
  readonly image_channel_order: number;
  readonly image_channel_data_type: number;
}

/** A missing field is 0, as in a zeroed struct. */
export interface cl_image_desc {
  readonly image_type: number;
  readonly image_width: Size;
  readonly image_height?: Size;
  readonly image_depth?: Size;
  readonly image_array_size?: Size;
  readonly image_row_pitch?: Size;
  readonly image_slice_pitch?: Size;
  readonly num_mip_levels?: number;
  readonly num_samples?: number;
  readonly mem_object?: Nullable<MemoryHandle>;
  /** The older name of `mem_object`. */
  readonly buffer?: Nullable<MemoryHandle>;
}

export function cImageFormat({ channelOrder, channelType }: ImageFormat): cl_image_format {
  return { image_channel_order: channelOrder, image_channel_data_type: channelType };
}

/** A struct that is no object is passed on as it is, for the entry point to refuse. */
export function formatOf(format: cl_image_format): ChannelFormat {
  if (typeof format !== 'object' || format === null) return format;
  return { channel_order: format.image_channel_order, channel_data_type: format.image_channel_data_type };
}

export function descriptorOf(desc: cl_image_desc): ImageDescriptor {
  if (typeof desc !== 'object' || desc === null) return desc;
  return {
    type: desc.image_type ?? 0,
    width: desc.image_width ?? 0,
    height: desc.image_height ?? 0,
    depth: desc.image_depth ?? 0,
    array_size: desc.image_array_size,
    row_pitch: desc.image_row_pitch,
    slice_pitch: desc.image_slice_pitch,
    num_mip_levels: desc.num_mip_levels,
    num_samples: desc.num_samples,
    buffer: desc.mem_object ?? desc.buffer,
  };
}
