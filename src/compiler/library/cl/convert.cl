// The convert_ functions.

@for TO: scalars
@for FROM: scalars
@for N: widths
@for MODE: nothing roundings
$TO$N convert_$TO$N$MODE($FROM$N x) { return ($TO$N)([[convert_$TO$MODE(x.s$I)]]); }

@for TO: integers
@for FROM: scalars
@for N: widths
@for MODE: nothing roundings
$TO$N convert_$TO$N_sat$MODE($FROM$N x) { return ($TO$N)([[convert_$TO_sat$MODE(x.s$I)]]); }

// A half is exact as a float. An integer goes through a float too: the mode rounds the same way twice.
@for MODE: nothing roundings
half convert_half$MODE(half x) { return x; }
half convert_half$MODE(float x) { return as_half((ushort)__to_half$MODE(x)); }
half convert_half$MODE(double x) { return as_half((ushort)__to_half$MODE(x)); }
@for T: integers
half convert_half$MODE($T x) { return convert_half$MODE(convert_float$MODE(x)); }
@for SAT: nothing _sat
$T convert_$T$SAT$MODE(half x) { return convert_$T$SAT$MODE((float)x); }

@for TO: floats
@for MODE: nothing roundings
$TO convert_$TO$MODE(half x) { return x; }

@for TO: integers
@for FROM: integers
@for MODE: nothing roundings
$TO convert_$TO$MODE($FROM x) { return ($TO)x; }
$TO convert_$TO_sat$MODE($FROM x) {
  if (${FROM.digits} > ${TO.digits}) x = __op_min(x, ($FROM)${TO.max});
  if ((long)${FROM.min} < (long)${TO.min}) x = __op_max(x, ($FROM)${TO.min});
  return ($TO)x;
}

// x kept in the range of an integer type that ends at `high`, and 0 for a NaN.
float __convert_signed_range(float x, float high) {
  bool isNan = isnan(x);
  return isNan ? 0.0 : __op_min(__op_max(x, -1.0 - high), high);
}
// By their bits, NaNs and negative numbers both lie above infinity.
float __convert_unsigned_range(float x, float high) { return as_uint(x) > 0x7f800000u ? 0.0 : __op_min(x, high); }

// The limits of these types are exact as floats, which allows the shortest code for what image filters do most.
@for TO KIND: char signed_range, uchar unsigned_range, short signed_range, ushort unsigned_range
$TO convert_$TO_sat(float x) { return ($TO)(int)__convert_$KIND(x, ${TO.max}); }
$TO convert_$TO_sat_rte(float x) { return ($TO)__whole(__convert_$KIND(x, ${TO.max})); }

@for TO: integers
@for FROM: floats
$TO convert_$TO($FROM x) { return ($TO)x; }
$TO convert_$TO_sat($FROM x) {
  // The limits are 0 or powers of two, so they are exact. The cast only counts between them.
  $TO inside = ($TO)x;
  return isnan(x) ? ($TO)0 : x >= 0x1p${TO.digits} ? ($TO)${TO.max} : x <= ($FROM)${TO.min} ? ($TO)${TO.min} : inside;
}
@for SAT: nothing _sat
@for MODE ROUND: _rte rint, _rtz trunc, _rtp ceil, _rtn floor
$TO convert_$TO$SAT$MODE($FROM x) { return convert_$TO$SAT($ROUND(x)); }

@for TO: floats
@for FROM: scalars
@for MODE: nothing _rte
$TO convert_$TO$MODE($FROM x) { return ($TO)x; }

// The directed modes take the nearest number, and step to its neighbour if that lies on the wrong side.
@for TO: floats
@for FROM: scalars
@for MODE WRONG STEP: _rtp excess<0 away, _rtn excess>0 -away, _rtz excess==away -1
$TO convert_$TO$MODE($FROM x) {
  $TO nearest = ($TO)x;
  if (${FROM.digits} <= ${TO.digits}) return nearest;
  int excess = __convert_excess(nearest, x), away = signbit(nearest) ? -1 : 1;
  return $WRONG ? as_$TO(as_${TO.signed}(nearest) + $STEP) : nearest;
}

// The sign of nearest - x.
@for TO: floats
@for FROM: integers
int __convert_excess($TO nearest, $FROM x) {
  return nearest >= 0x1p${FROM.digits} ? 1 : (($FROM)nearest > x) - (($FROM)nearest < x);
}

@for TO: floats
@for FROM: floats
int __convert_excess($TO nearest, $FROM x) { return (nearest > x) - (nearest < x); }
