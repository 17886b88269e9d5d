// Reading, writing and querying images. An image is linear memory: rows of pixels, in slices or layers.

@if images
@for SHAPE LANES: 1d nothing, 1d_array 2, 2d 2, 2d_array 4, 3d 4
float4 read_imagef(read_only image$SHAPE_t image, sampler_t sampler, float$LANES s) {
  uint bits = __sampler_bits(sampler);
  if (bits & CLK_FILTER_LINEAR) return __pixel_to_color(__image_filter(image, s, bits), __image_channelOrder(image));
  return __pixel_to_color(__image_texelf(image, __image_locate(image, s, bits), bits), __image_channelOrder(image));
}
@for T KIND C: float f int, int i int, int i float, uint ui int, uint ui float
$T4 read_image$KIND(read_only image$SHAPE_t image, sampler_t sampler, $C$LANES s) {
  uint bits = __sampler_bits(sampler);
  return __pixel_to_color(__image_texel$KIND(image, __image_locate(image, s, bits), bits), __image_channelOrder(image));
}

@if images
@for SHAPE LANES: 1d nothing, 1d_array 2, 2d 2, 2d_array 4, 3d 4
@for C: int float
half4 read_imageh(read_only image$SHAPE_t image, sampler_t sampler, $C$LANES s) {
  return convert_half4(read_imagef(image, sampler, s));
}

@if images
@for SHAPE LANES: 1d nothing, 1d_buffer nothing, 1d_array 2, 2d 2, 2d_array 4, 3d 4
@for READ WRITE: read_only write_only, read_write read_write
half4 read_imageh($READ image$SHAPE_t image, int$LANES s) { return convert_half4(read_imagef(image, s)); }
void write_imageh($WRITE image$SHAPE_t image, int$LANES s, half4 color) { write_imagef(image, s, convert_float4(color)); }

@if images
@for ACCESS: read_only read_write
@for SHAPE LANES: 1d nothing, 1d_buffer nothing, 1d_array 2, 2d 2, 2d_array 4, 3d 4
@for T KIND: float f, int i, uint ui
$T4 read_image$KIND($ACCESS image$SHAPE_t image, int$LANES s) {
  int3 at = __image_locate(image, s, CLK_ADDRESS_NONE);
  return __pixel_to_color(__image_texel$KIND(image, at, CLK_ADDRESS_NONE), __image_channelOrder(image));
}

// A write outside the image is dropped, as on GPUs, and does not land in the next row.
@if images
@for ACCESS: write_only read_write
@for SHAPE LANES: 1d nothing, 1d_buffer nothing, 1d_array 2, 2d 2, 2d_array 4, 3d 4
@for T KIND: float f, int i, uint ui
void write_image$KIND($ACCESS image$SHAPE_t image, int$LANES s, $T4 color) {
  int3 at = __image_locate(image, s, CLK_ADDRESS_CLAMP);
  if (!__image_holds(image, at)) return;
  __pixel_write(__image_place(image, at), __image_channelOrder(image), __image_channelType(image), color);
}

@if images
@for ACCESS: read_only write_only read_write
int get_image_depth($ACCESS image3d_t image) { return __image_depth(image); }
int2 get_image_dim($ACCESS image2d_t image) { return (int2)(get_image_width(image), get_image_height(image)); }
int2 get_image_dim($ACCESS image2d_array_t image) { return (int2)(get_image_width(image), get_image_height(image)); }
int4 get_image_dim($ACCESS image3d_t image) {
  return (int4)(get_image_width(image), get_image_height(image), get_image_depth(image), 0);
}
size_t get_image_array_size($ACCESS image1d_array_t image) { return __image_arraySize(image); }
size_t get_image_array_size($ACCESS image2d_array_t image) { return __image_arraySize(image); }
@for SHAPE: 2d 2d_array 3d
int get_image_height($ACCESS image$SHAPE_t image) { return __image_height(image); }

@if images
@for ACCESS: read_only write_only read_write
@for SHAPE: 1d 1d_buffer 1d_array 2d 2d_array 3d
int get_image_width($ACCESS image$SHAPE_t image) { return __image_width(image); }
int get_image_channel_order($ACCESS image$SHAPE_t image) { return __image_channelOrder(image); }
int get_image_channel_data_type($ACCESS image$SHAPE_t image) { return __image_channelType(image); }
