// Samplers: from coordinates to texels, and filtering. `sampler` is the CLK_ bits, a constant when code is made.

uint __image_addressing(uint sampler) { return sampler & 0xeu; }

// A coordinate in texels. The repeating modes fold it into the image first.
float __image_unnormalize(float s, int size, uint sampler) {
  if (!(sampler & CLK_NORMALIZED_COORDS_TRUE)) return s;
  if (__image_addressing(sampler) == CLK_ADDRESS_REPEAT) s -= floor(s);
  if (__image_addressing(sampler) == CLK_ADDRESS_MIRRORED_REPEAT) s = fabs(s - 2.0 * rint(0.5 * s));
  return s * (float)size;
}

// Brings a coordinate into the range of __whole. Far outside the image, any place on the same side will do.
float __image_near(float s) { return min(max(s, -2.0), 0x1p21); }

// The texel to read along one axis; only with a border may it lie outside. CLK_ADDRESS_NONE keeps to the edge.
int __image_address(int i, int size, uint sampler) {
  if (__image_addressing(sampler) == CLK_ADDRESS_CLAMP) return i;
  if (__image_addressing(sampler) == CLK_ADDRESS_REPEAT) i = i < 0 ? i + size : i >= size ? i - size : i;
  return clamp(i, 0, size - 1);
}

int __image_nearest(int s, int size, uint sampler) { return __image_address(s, size, sampler); }
int __image_nearest(float s, int size, uint sampler) {
  return __image_address(__whole(__image_near(floor(__image_unnormalize(s, size, sampler)))), size, sampler);
}

int __image_layer(int s, int layers) { return clamp(s, 0, layers - 1); }
int __image_layer(float s, int layers) { return __image_layer(__whole(__image_near(rint(s))), layers); }

// A coordinate in texels, counted from the first texel's centre.
float __image_centred(float s, int size, uint sampler) { return __image_unnormalize(s, size, sampler) - 0.5; }

// The two texels that a linear filter blends along one axis, and the bits of the second one's weight.
int3 __image_straddle(float centred) {
  float whole = floor(centred);
  int i = __whole(whole);
  return (int3)(i, i + 1, as_int(centred - whole));
}
int3 __image_neighbours(float s, int size, uint sampler) {
  int3 pair = __image_straddle(__image_near(__image_centred(s, size, sampler)));
  return (int3)(__image_address(pair.s0, size, sampler), __image_address(pair.s1, size, sampler), pair.z);
}

float4 __image_blend(float4 first, float4 second, int3 neighbours) {
  float weight = as_float(neighbours.z);
  return mad(second, (float4)(weight), first * (1.0 - weight));
}

// A place counts along a row, rows and slices. This is the place itself if it is inside the image, and else one that is.
@for ACCESS: read_only write_only read_write
@for SHAPE ROWS SLICES: 1d 0 0, 1d_buffer 0 0, 1d_array 0 0, 2d 1 0, 2d_array 1 0, 3d 1 1
int3 __image_confine($ACCESS image$SHAPE_t image, int3 at) {
  at.x = min((uint)at.x, __image_width(image) - 1);
  if ($ROWS) at.y = min((uint)at.y, __image_height(image) - 1);
  if ($SLICES) at.z = min((uint)at.z, __image_depth(image) - 1);
  return at;
}
bool __image_holds($ACCESS image$SHAPE_t image, int3 at) {
  bool holdsRow = !$ROWS || (uint)at.y < __image_height(image), holdsSlice = !$SLICES || (uint)at.z < __image_depth(image);
  return (uint)at.x < __image_width(image) && holdsRow && holdsSlice;
}
global uchar *__image_place($ACCESS image$SHAPE_t image, int3 at) {
  uint size = __pixel_size(__image_channelOrder(image), __image_channelType(image));
  // Pitches are whole pixels. Counting in pixels shows the compiler that every access is aligned.
  uint rows = at.y * (__image_rowPitch(image) / size), slices = at.z * (__image_slicePitch(image) / size);
  return __image_data(image) + (at.x + rows + slices) * size;
}

@for ACCESS: read_only read_write
@for SHAPE: 1d 1d_buffer 1d_array 2d 2d_array 3d
@for T KIND: float f, int i, uint ui
$T4 __image_texel$KIND($ACCESS image$SHAPE_t image, int3 at, uint sampler) {
  bool hasBorder = __image_addressing(sampler) == CLK_ADDRESS_CLAMP, isInside = !hasBorder || __image_holds(image, at);
  global uchar *p = __image_place(image, hasBorder ? __image_confine(image, at) : at);
  return __pixel_read$KIND(p, __image_channelOrder(image), __image_channelType(image), isInside);
}

@for SHAPE: 1d 1d_array 2d 2d_array 3d
float4 __image_filter_row(read_only image$SHAPE_t image, int3 x, int y, int z, uint sampler) {
  float4 first = __image_texelf(image, (int3)(x.s0, y, z), sampler);
  return __image_blend(first, __image_texelf(image, (int3)(x.s1, y, z), sampler), x);
}
float4 __image_filter_plane(read_only image$SHAPE_t image, int3 x, int3 y, int z, uint sampler) {
  float4 first = __image_filter_row(image, x, y.s0, z, sampler);
  return __image_blend(first, __image_filter_row(image, x, y.s1, z, sampler), y);
}

float4 __image_filter(read_only image1d_t image, float s, uint sampler) {
  return __image_filter_row(image, __image_neighbours(s, get_image_width(image), sampler), 0, 0, sampler);
}
float4 __image_filter(read_only image1d_array_t image, float2 s, uint sampler) {
  int3 x = __image_neighbours(s.x, get_image_width(image), sampler);
  return __image_filter_row(image, x, 0, __image_layer(s.y, __image_arraySize(image)), sampler);
}
float4 __image_filter(read_only image2d_t image, float2 s, uint sampler) {
  int width = get_image_width(image), height = get_image_height(image);
  // A coordinate beyond the range of __whole gives a wrong number here, but never one inside the image.
  int3 x = __image_straddle(__image_centred(s.x, width, sampler));
  int3 y = __image_straddle(__image_centred(s.y, height, sampler));
  // Away from the edges no addressing mode has anything to do, which saves a third of the work.
  if ((uint)x.s0 < width - 1 && (uint)y.s0 < height - 1) return __image_filter_plane(image, x, y, 0, CLK_ADDRESS_NONE);
  if (__image_addressing(sampler) == CLK_ADDRESS_CLAMP && ((uint)x.s1 > width || (uint)y.s1 > height)) return 0.0;
  return __image_filter_plane(image, __image_neighbours(s.x, width, sampler), __image_neighbours(s.y, height, sampler), 0, sampler);
}
float4 __image_filter(read_only image2d_array_t image, float4 s, uint sampler) {
  int3 x = __image_neighbours(s.x, get_image_width(image), sampler);
  int3 y = __image_neighbours(s.y, get_image_height(image), sampler);
  return __image_filter_plane(image, x, y, __image_layer(s.z, __image_arraySize(image)), sampler);
}
float4 __image_filter(read_only image3d_t image, float4 s, uint sampler) {
  int3 x = __image_neighbours(s.x, get_image_width(image), sampler);
  int3 y = __image_neighbours(s.y, get_image_height(image), sampler);
  int3 z = __image_neighbours(s.z, get_image_depth(image), sampler);
  float4 first = __image_filter_plane(image, x, y, z.s0, sampler);
  return __image_blend(first, __image_filter_plane(image, x, y, z.s1, sampler), z);
}

// The nearest texel.
@for ACCESS: read_only write_only read_write
@for C: int float
int3 __image_locate($ACCESS image2d_t image, $C2 s, uint sampler) {
  int x = __image_nearest(s.x, get_image_width(image), sampler);
  return (int3)(x, __image_nearest(s.y, get_image_height(image), sampler), 0);
}
int3 __image_locate($ACCESS image2d_array_t image, $C4 s, uint sampler) {
  int x = __image_nearest(s.x, get_image_width(image), sampler);
  int y = __image_nearest(s.y, get_image_height(image), sampler);
  return (int3)(x, y, __image_layer(s.z, __image_arraySize(image)));
}
int3 __image_locate($ACCESS image3d_t image, $C4 s, uint sampler) {
  int x = __image_nearest(s.x, get_image_width(image), sampler);
  int y = __image_nearest(s.y, get_image_height(image), sampler);
  return (int3)(x, y, __image_nearest(s.z, get_image_depth(image), sampler));
}
int3 __image_locate($ACCESS image1d_array_t image, $C2 s, uint sampler) {
  int x = __image_nearest(s.x, get_image_width(image), sampler);
  return (int3)(x, 0, __image_layer(s.y, __image_arraySize(image)));
}
@for SHAPE: 1d 1d_buffer
int3 __image_locate($ACCESS image$SHAPE_t image, $C s, uint sampler) {
  return (int3)(__image_nearest(s, get_image_width(image), sampler), 0, 0);
}
