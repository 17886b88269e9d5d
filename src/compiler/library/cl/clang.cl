// What clang's `__builtin_` functions need beyond OpenCL's own.

void __memcpy(uchar *to, const uchar *from, size_t size) {
  for (size_t i = 0; i < size; i++) to[i] = from[i];
}
void __memmove(uchar *to, const uchar *from, size_t size) {
  if (to <= from) __memcpy(to, from, size);
  else for (size_t i = size; i > 0; i--) to[i - 1] = from[i - 1];
}
void __memset(uchar *to, uchar value, size_t size) {
  for (size_t i = 0; i < size; i++) to[i] = value;
}
int __memcmp(const uchar *a, const uchar *b, size_t size) {
  for (size_t i = 0; i < size; i++) if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}
int __strcmp(const uchar *a, const uchar *b) {
  size_t i = 0;
  while (a[i] != 0 && a[i] == b[i]) i++;
  return a[i] - b[i];
}
size_t __strlen(const uchar *text) {
  size_t length = 0;
  while (text[length] != 0) length++;
  return length;
}

@for T: floats
int __isinf_sign($T x) { return isinf(x) ? (signbit(x) ? -1 : 1) : 0; }
int __fpclassify($T x, int ifNan, int ifInfinite, int ifNormal, int ifSubnormal, int ifZero) {
  return isnan(x) ? ifNan : isinf(x) ? ifInfinite : isnormal(x) ? ifNormal : __is_zero(x) ? ifZero : ifSubnormal;
}
@for N: widths
@for PICK: fmin fmax
$T __reduce_$PICK($T$N x) {
  $T result = x.s0;
  [[; result = $PICK(result, x.s$I)]];
  return result;
}
