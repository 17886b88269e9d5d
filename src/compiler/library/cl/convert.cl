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

@for TO: integers
@for FROM: integers
@for MODE: nothing roundings
$TO convert_$TO$MODE($FROM x) { return ($TO)x; }
$TO convert_$TO_sat$MODE($FROM x) {
  if (${FROM.digits} > ${TO.digits}) x = __op_min(x, ($FROM)${TO.max});
  if ((long)${FROM.min} < (long)${TO.min}) x = __op_max(x, ($FROM)${TO.min});
  return ($TO)x;
}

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
