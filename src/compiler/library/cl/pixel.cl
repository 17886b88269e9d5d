// One pixel of an image, from its bytes to a colour and back. Formats are constants by the time that code is made,
// so every choice here folds away and a pixel is one access. Between the two, a channel is its bits in a uint.

uint __pixel_channels(uint order) {
  if (order == CLK_RGBA || order == CLK_BGRA || order == CLK_ARGB || order == CLK_ABGR) return 4;
  return order == CLK_RG || order == CLK_RA ? 2 : 1;
}
uint __pixel_channel_size(uint type) {
  if (type == CLK_FLOAT || type == CLK_SIGNED_INT32 || type == CLK_UNSIGNED_INT32) return 4;
  bool isByte = type == CLK_UNORM_INT8 || type == CLK_SNORM_INT8 || type == CLK_SIGNED_INT8 || type == CLK_UNSIGNED_INT8;
  return isByte ? 1 : 2;
}
uint __pixel_size(uint order, uint type) { return __pixel_channels(order) * __pixel_channel_size(type); }

// A pixel's bytes as words.
uint4 __pixel_load(const global uchar *p, uint size) {
  if (size == 16) return *(const global uint4 *)p;
  if (size == 8) return (uint4)(*(const global uint2 *)p, 0u, 0u);
  if (size == 4) return (uint4)(*(const global uint *)p, 0u, 0u, 0u);
  if (size == 2) return (uint4)((uint)*(const global ushort *)p, 0u, 0u, 0u);
  return (uint4)((uint)*p, 0u, 0u, 0u);
}
void __pixel_store(global uchar *p, uint size, uint4 words) {
  if (size == 16) *(global uint4 *)p = words;
  else if (size == 8) *(global uint2 *)p = words.xy;
  else if (size == 4) *(global uint *)p = words.x;
  else if (size == 2) *(global ushort *)p = words.x;
  else *p = words.x;
}
uint4 __pixel_unpack(uint4 words, uint type) {
  if (__pixel_channel_size(type) == 1) return words.xxxx >> (uint4)(0u, 8u, 16u, 24u) & 0xffu;
  if (__pixel_channel_size(type) == 2) return words.xxyy >> (uint4)(0u, 16u, 0u, 16u) & 0xffffu;
  return words;
}
uint4 __pixel_pack(uint4 channels, uint type) {
  if (__pixel_channel_size(type) == 4) return channels;
  if (__pixel_channel_size(type) == 2) return (uint4)(channels.even & 0xffffu | channels.odd << 16, 0u, 0u);
  uint4 bytes = (channels & 0xffu) << (uint4)(0u, 8u, 16u, 24u);
  return (uint4)(bytes.x | bytes.y | bytes.z | bytes.w, 0u, 0u, 0u);
}

@for T: float int uint
$T4 __pixel_to_color($T4 channels, uint order) {
  $T zero = 0, one = 1;
  if (order == CLK_RGBA) return channels;
  if (order == CLK_BGRA) return channels.zyxw;
  if (order == CLK_ARGB) return channels.yzwx;
  if (order == CLK_ABGR) return channels.wzyx;
  if (order == CLK_RG) return ($T4)(channels.xy, zero, one);
  if (order == CLK_RA) return ($T4)(channels.x, zero, zero, channels.y);
  if (order == CLK_A) return ($T4)(zero, zero, zero, channels.x);
  if (order == CLK_INTENSITY) return channels.xxxx;
  if (order == CLK_LUMINANCE) return ($T4)(channels.xxx, one);
  return ($T4)(channels.x, zero, zero, one);
}
$T4 __pixel_from_color($T4 color, uint order) {
  if (order == CLK_BGRA) return color.zyxw;
  if (order == CLK_ARGB) return color.wxyz;
  if (order == CLK_ABGR || order == CLK_A) return color.wzyx;
  return order == CLK_RA ? color.xwyz : color;
}

uint __pixel_decodeui(uint bits, uint type) { return bits; }
int __pixel_decodei(uint bits, uint type) {
  uint unused = 32 - 8 * __pixel_channel_size(type);
  return (int)(bits << unused) >> unused;
}
// As floats, the reciprocals of these four limits give exactly 1 when multiplied by them.
float __pixel_decodef(uint bits, uint type) {
  if (type == CLK_UNORM_INT8) return (float)bits * (1.0 / 255.0);
  if (type == CLK_UNORM_INT16) return (float)bits * (1.0 / 65535.0);
  if (type == CLK_SNORM_INT8) return max((float)(char)bits * (1.0 / 127.0), -1.0);
  if (type == CLK_SNORM_INT16) return max((float)(short)bits * (1.0 / 32767.0), -1.0);
  return type == CLK_HALF_FLOAT ? __from_half(bits) : as_float(bits);
}

uint __pixel_encodeui(uint value, uint type) { return min(value, UINT_MAX >> (32 - 8 * __pixel_channel_size(type))); }
uint __pixel_encodei(int value, uint type) {
  int highest = INT_MAX >> (32 - 8 * __pixel_channel_size(type));
  return clamp(value, ~highest, highest);
}
uint __pixel_encodef(float value, uint type) {
  if (type == CLK_FLOAT) return as_uint(value);
  if (type == CLK_HALF_FLOAT) return __to_half(value);
  bool isSigned = type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16;
  float highest = (float)(UINT_MAX >> (32 + isSigned - 8 * __pixel_channel_size(type)));
  float scaled = value * highest;
  return __whole(isSigned ? __convert_signed_range(scaled, highest) : __convert_unsigned_range(scaled, highest));
}

@for T KIND: float f, int i, uint ui
@for N: 4
// The channels in their stored order; outside the image they are all zero, which makes the border colour.
$T4 __pixel_read$KIND(const global uchar *p, uint order, uint type, bool isInside) {
  uint4 words = __pixel_load(p, __pixel_size(order, type));
  uint4 bits = __pixel_unpack(isInside ? words : (uint4)(0u), type);
  return ($T4)([[__pixel_decode$KIND(bits.s$I, type)]]);
}
void __pixel_write(global uchar *p, uint order, uint type, $T4 color) {
  $T4 channels = __pixel_from_color(color, order);
  uint4 bits = (uint4)([[__pixel_encode$KIND(channels.s$I, type)]]);
  __pixel_store(p, __pixel_size(order, type), __pixel_pack(bits, type));
}
