// Shuffles. A lane is picked by a tree of choices, which needs no array and folds away for a constant mask.

@for T: scalars
$T __shuffle_lane($T2 x, uint lane) { return lane & 1 ? x.y : x.x; }
@for M: 4 8 16
$T __shuffle_lane($T$M x, uint lane) { return __shuffle_lane(lane & $M / 2 ? x.hi : x.lo, lane); }

@for T: scalars
@for M: 2 4 8 16
$T __shuffle_lane($T$M x, $T$M y, uint lane) { return __shuffle_lane(lane & $M ? y : x, lane); }
@for N: 2 4 8 16
$T$N shuffle($T$M x, ${T.unsigned}$N mask) { return ($T$N)([[__shuffle_lane(x, (uint)mask.s$I)]]); }
$T$N shuffle2($T$M x, $T$M y, ${T.unsigned}$N mask) { return ($T$N)([[__shuffle_lane(x, y, (uint)mask.s$I)]]); }
