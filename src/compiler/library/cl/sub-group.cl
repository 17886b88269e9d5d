// A sub-group's queries, barrier, shuffles, votes and ballots. It has at most 32 work-items, so a ballot is one word.

@if subGroups
uint get_max_sub_group_size(void) { return __launch_subGroupSize(0); }
uint get_sub_group_id(void) { return __async_rank() / get_max_sub_group_size(); }
uint get_sub_group_local_id(void) { return __async_rank() % get_max_sub_group_size(); }
uint get_num_sub_groups(void) { return (__async_workers() - 1) / get_max_sub_group_size() + 1; }
uint get_enqueued_num_sub_groups(void) {
  uint items = __launch_enqueuedLocalSize(0) * __launch_enqueuedLocalSize(1) * __launch_enqueuedLocalSize(2);
  return (items - 1) / get_max_sub_group_size() + 1;
}
uint get_sub_group_size(void) {
  uint most = get_max_sub_group_size();
  return __async_workers() % most == 0 ? most : min(most, __async_workers() - get_sub_group_id() * most);
}
void sub_group_barrier(uint flags) { __subGroup_barrier(flags); }
int sub_group_all(int predicate) { __subGroup_expectAll(); return __subGroup_ballot((bool)!predicate) == 0; }
int sub_group_any(int predicate) { __subGroup_expectAll(); return __subGroup_ballot((bool)predicate) != 0; }
uint __sub_group_bits(uint count) { return ~0u >> (32 - count); }
uint __sub_group_active(void) { return __subGroup_ballot((bool)true); }
uint __sub_group_own_bit(void) { return 1u << get_sub_group_local_id(); }

@if subGroups
@if version2
void sub_group_barrier(uint flags, memory_scope scope) { __subGroup_barrier(flags); }

@for T: small int uint
$T __sub_group_read($T x, uint lane) { return __subGroup_shuffle((uint)x, lane); }

@for T WORD: half ushort, float uint
$T __sub_group_read($T x, uint lane) { return as_$T(__sub_group_read(as_$WORD(x), lane)); }

@for T: long ulong double
$T __sub_group_read($T x, uint lane) {
  uint2 words = as_uint2(x);
  return as_$T((uint2)(__subGroup_shuffle(words.x, lane), __subGroup_shuffle(words.y, lane)));
}

@for T: scalars
@for N: widths
$T$N __sub_group_read($T$N x, uint lane) { return ($T$N)([[__sub_group_read(x.s$I, lane)]]); }

@if subGroups
@for T: int uint long ulong half floats
$T sub_group_broadcast($T x, uint lane) { __subGroup_expectAll(); return __sub_group_read(x, lane); }

@if cl_khr_subgroup_extended_types
@for T: scalars
@for N: nothing widths
$T$N sub_group_broadcast($T$N x, uint lane) { __subGroup_expectAll(); return __sub_group_read(x, lane); }

@if cl_khr_subgroup_shuffle
@for T: scalars
$T sub_group_shuffle($T x, uint lane) { return __sub_group_read(x, lane); }
$T sub_group_shuffle_xor($T x, uint mask) { return __sub_group_read(x, get_sub_group_local_id() ^ mask); }

@if cl_khr_subgroup_shuffle_relative
@for T: scalars
$T sub_group_shuffle_up($T x, uint delta) { return __sub_group_read(x, get_sub_group_local_id() - delta); }
$T sub_group_shuffle_down($T x, uint delta) { return __sub_group_read(x, get_sub_group_local_id() + delta); }

@if cl_khr_subgroup_rotate
@for T: scalars
$T sub_group_rotate($T x, int delta) { return __sub_group_read(x, get_sub_group_local_id() + delta); }
$T sub_group_clustered_rotate($T x, int delta, uint size) {
  uint lane = get_sub_group_local_id();
  return __sub_group_read(x, (lane & -size) | ((lane + delta) & (size - 1)));
}

@if cl_khr_subgroup_non_uniform_vote
int sub_group_elect(void) { return (__sub_group_active() & (__sub_group_own_bit() - 1)) == 0; }
int sub_group_non_uniform_all(int predicate) { return __subGroup_ballot((bool)!predicate) == 0; }
int sub_group_non_uniform_any(int predicate) { return __subGroup_ballot((bool)predicate) != 0; }
@for T: scalars
int sub_group_non_uniform_all_equal($T x) {
  return sub_group_non_uniform_all(x == __sub_group_read(x, __op_ctz(__sub_group_active())));
}

@if cl_khr_subgroup_ballot
uint4 sub_group_ballot(int predicate) { return (uint4)(__subGroup_ballot((bool)predicate), 0, 0, 0); }
int sub_group_inverse_ballot(uint4 bits) { return (bits.x & __sub_group_own_bit()) != 0; }
int sub_group_ballot_bit_extract(uint4 bits, uint lane) { return bits.x >> lane & 1; }
uint sub_group_ballot_bit_count(uint4 bits) { return __op_popcount(__sub_group_mask(bits.x).x); }
uint sub_group_ballot_inclusive_scan(uint4 bits) { return __op_popcount(bits.x & get_sub_group_le_mask().x); }
uint sub_group_ballot_exclusive_scan(uint4 bits) { return __op_popcount(bits.x & get_sub_group_lt_mask().x); }
uint sub_group_ballot_find_lsb(uint4 bits) { return __op_ctz(__sub_group_mask(bits.x).x); }
uint sub_group_ballot_find_msb(uint4 bits) { return 31 - __op_clz(__sub_group_mask(bits.x).x); }
uint4 __sub_group_mask(uint bits) { return (uint4)(bits & __sub_group_bits(get_max_sub_group_size()), 0, 0, 0); }
uint4 get_sub_group_eq_mask(void) { return __sub_group_mask(__sub_group_own_bit()); }
uint4 get_sub_group_lt_mask(void) { return __sub_group_mask(__sub_group_own_bit() - 1); }
uint4 get_sub_group_le_mask(void) { return __sub_group_mask(2 * __sub_group_own_bit() - 1); }
uint4 get_sub_group_ge_mask(void) { return __sub_group_mask(-__sub_group_own_bit()); }
uint4 get_sub_group_gt_mask(void) { return __sub_group_mask(-2 * __sub_group_own_bit()); }
@for T: scalars
$T sub_group_broadcast_first($T x) { return __sub_group_read(x, __op_ctz(__sub_group_active())); }
@for N: nothing widths
$T$N sub_group_non_uniform_broadcast($T$N x, uint lane) { return __sub_group_read(x, lane); }
