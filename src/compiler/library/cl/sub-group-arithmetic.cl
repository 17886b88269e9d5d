// Reductions and scans over a sub-group.

@for T: scalars
@for OP SIGN IDENTITY: add + 0, mul * 1
$T __sub_group_$OP($T a, $T b) { return a $SIGN b; }
$T __sub_group_identity_$OP($T x) { return $IDENTITY; }

@for T: integers
@for OP SIGN IDENTITY: and & -1, or | 0, xor ^ 0
$T __sub_group_$OP($T a, $T b) { return a $SIGN b; }
$T __sub_group_identity_$OP($T x) { return ($T)$IDENTITY; }

@for T: integers
$T __sub_group_min($T a, $T b) { return min(a, b); }
$T __sub_group_max($T a, $T b) { return max(a, b); }
$T __sub_group_identity_min($T x) { return ${T.max}; }
$T __sub_group_identity_max($T x) { return ${T.min}; }

@for T: half floats
@for OP IDENTITY: min INFINITY, max -INFINITY
$T __sub_group_$OP($T a, $T b) { return f$OP(a, b); }
$T __sub_group_identity_$OP($T x) { return $IDENTITY; }

// Blocks of lanes are joined in pairs, so that they double in width until they are `size` wide. Each lane holds the
// total of its block in `s0`, and in `s1` the part of that up to itself. `lanes` has a bit for each that takes part,
// and no value passes through any other.
@for T: scalars
@for OP: add mul min max and or xor
$T2 __sub_group_join_$OP($T2 own, uint lanes, uint width) {
  uint lane = get_sub_group_local_id(), start = (lane ^ width) & -width;
  uint others = lanes == ~0u ? 1 : lanes >> start & __sub_group_bits(width);
  $T other = __sub_group_read(own.s0, lanes == ~0u ? lane ^ width : start + __op_ctz(others));
  $T total = __sub_group_$OP(other, own.s0), part = __sub_group_$OP(other, own.s1);
  return ($T2)(others ? total : own.s0, others && (lane & width) ? part : own.s1);
}
@for N: 5
$T2 __sub_group_combine_$OP($T x, $T part, uint lanes, uint size) {
  $T2 own = ($T2)(x, part);
  [[; if (1 << $I < size) own = __sub_group_join_$OP(own, lanes, 1 << $I)]];
  return own;
}

// Where every sub-group is full, this is a constant that spares the search for a lane.
uint __sub_group_everyone(void) {
  __subGroup_expectAll();
  return __async_workers() % get_max_sub_group_size() == 0 ? ~0u : __sub_group_bits(get_sub_group_size());
}

@for T: scalars
@for OP: add mul min max and or xor
$T __sub_group_reduce_$OP($T x, uint lanes) { return __sub_group_combine_$OP(x, x, lanes, get_max_sub_group_size()).s0; }
$T __sub_group_scan_inclusive_$OP($T x, uint lanes) { return __sub_group_combine_$OP(x, x, lanes, get_max_sub_group_size()).s1; }
$T __sub_group_scan_exclusive_$OP($T x, uint lanes) {
  return __sub_group_combine_$OP(x, __sub_group_identity_$OP(x), lanes, get_max_sub_group_size()).s1;
}

@if subGroups
@for T: int uint long ulong half floats
@for KIND: reduce scan_inclusive scan_exclusive
@for OP: add min max
$T sub_group_$KIND_$OP($T x) { return __sub_group_$KIND_$OP(x, __sub_group_everyone()); }

@if cl_khr_subgroup_extended_types
@for T: small
@for KIND: reduce scan_inclusive scan_exclusive
@for OP: add min max
$T sub_group_$KIND_$OP($T x) { return __sub_group_$KIND_$OP(x, __sub_group_everyone()); }

@if cl_khr_subgroup_non_uniform_arithmetic
@for T: scalars
@for KIND: reduce scan_inclusive scan_exclusive
@for OP: add mul min max
$T sub_group_non_uniform_$KIND_$OP($T x) { return __sub_group_$KIND_$OP(x, __sub_group_active()); }

@if cl_khr_subgroup_non_uniform_arithmetic
@for KIND: reduce scan_inclusive scan_exclusive
@for OP: and or xor
int sub_group_non_uniform_$KIND_logical_$OP(int x) { return sub_group_non_uniform_$KIND_$OP((int)(x != 0)) & 1; }
@for T: integers
$T sub_group_non_uniform_$KIND_$OP($T x) { return __sub_group_$KIND_$OP(x, __sub_group_active()); }

@if cl_khr_subgroup_clustered_reduce
@for T: scalars
@for OP: add mul min max
$T sub_group_clustered_reduce_$OP($T x, uint size) {
  return __sub_group_combine_$OP(x, x, __sub_group_active(), min(size, get_max_sub_group_size())).s0;
}

@if cl_khr_subgroup_clustered_reduce
@for OP: and or xor
int sub_group_clustered_reduce_logical_$OP(int x, uint size) { return sub_group_clustered_reduce_$OP((int)(x != 0), size); }
@for T: integers
$T sub_group_clustered_reduce_$OP($T x, uint size) {
  return __sub_group_combine_$OP(x, x, __sub_group_active(), min(size, get_max_sub_group_size())).s0;
}
