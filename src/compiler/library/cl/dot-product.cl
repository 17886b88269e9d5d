// cl_khr_integer_dot_product. Four products of bytes cannot overflow 32 bits.

@if __opencl_c_integer_dot_product_input_4x8bit
@for R A B: uint uchar uchar, int char char, int uchar char, int char uchar
$R dot($A4 a, $B4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
$R dot_acc_sat($A4 a, $B4 b, $R sum) { return add_sat(dot(a, b), sum); }

@if __opencl_c_integer_dot_product_input_4x8bit_packed
@for FORM R A B: uu_uint uint uchar uchar, ss_int int char char, us_int int uchar char, su_int int char uchar
$R dot_4x8packed_$FORM(uint x, uint y) {
  $A4 a = as_$A4(x);
  $B4 b = as_$B4(y);
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
$R dot_acc_sat_4x8packed_$FORM(uint x, uint y, $R sum) { return add_sat(dot_4x8packed_$FORM(x, y), sum); }
