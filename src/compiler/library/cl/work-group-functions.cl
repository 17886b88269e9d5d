// Reductions, scans and broadcasts over a work-group.

// The group is cut into at most 64 runs of neighbours, so that any size needs little memory and few barriers. The
// work-items of each run take turns to add to its total. Gives what comes before this work-item, or else everything.
@if __opencl_c_work_group_collective_functions
@for T MIN MAX LEAST MOST: int min max INT_MIN INT_MAX, uint min max 0 UINT_MAX, long min max LONG_MIN LONG_MAX, ulong min max 0 ULONG_MAX, half fmin fmax -INFINITY INFINITY, float fmin fmax -INFINITY INFINITY, double fmin fmax -INFINITY INFINITY
$T __work_group_add($T a, $T b) { return a + b; }
$T __work_group_min($T a, $T b) { return $MIN(a, b); }
$T __work_group_max($T a, $T b) { return $MAX(a, b); }
$T __work_group_identity_add($T x) { return 0; }
$T __work_group_identity_min($T x) { return $MOST; }
$T __work_group_identity_max($T x) { return $LEAST; }
@for OP: add min max
$T __work_group_combine_$OP($T x, bool whole) {
  local $T totals[64];
  uint length = (__async_workers() + 63) / 64, run = __async_rank() / length, turn = __async_rank() % length;
  $T within = __work_group_identity_$OP(x);
  for (uint now = 0; now < length; now++) {
    if (now == turn) {
      if (turn > 0) within = totals[run];
      totals[run] = turn > 0 ? __work_group_$OP(within, x) : x;
    }
    __barrier(CLK_LOCAL_MEM_FENCE);
  }
  uint runs = whole ? (__async_workers() + length - 1) / length : run;
  $T result = runs > 0 ? totals[0] : within;
  for (uint at = 1; at < runs; at++) result = __work_group_$OP(result, totals[at]);
  __barrier(CLK_LOCAL_MEM_FENCE);
  return whole || runs == 0 || turn == 0 ? result : __work_group_$OP(result, within);
}
$T work_group_reduce_$OP($T x) { return __work_group_combine_$OP(x, true); }
$T work_group_scan_exclusive_$OP($T x) { return __work_group_combine_$OP(x, false); }
$T work_group_scan_inclusive_$OP($T x) {
  $T before = __work_group_combine_$OP(x, false);
  return __async_rank() == 0 ? x : __work_group_$OP(before, x);
}

@if __opencl_c_work_group_collective_functions
int work_group_all(int predicate) { return work_group_reduce_min((int)(predicate != 0)); }
int work_group_any(int predicate) { return work_group_reduce_max((int)(predicate != 0)); }
@for T: int uint long ulong half float double
$T work_group_broadcast($T value, size_t x) {
  local $T shared;
  if (__async_rank() == x) shared = value;
  __barrier(CLK_LOCAL_MEM_FENCE);
  $T result = shared;
  __barrier(CLK_LOCAL_MEM_FENCE);
  return result;
}
$T work_group_broadcast($T value, size_t x, size_t y) { return work_group_broadcast(value, y * get_local_size(0) + x); }
$T work_group_broadcast($T value, size_t x, size_t y, size_t z) {
  return work_group_broadcast(value, x, z * get_local_size(1) + y);
}
