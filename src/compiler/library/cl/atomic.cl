// All atomics are relaxed. Those on 64 bits only exist for devices that check kernels and never run them.

@for PREFIX T: atomic int, atomic uint, atom int, atom uint, atom long, atom ulong
@for SPACE: global local
$T $PREFIX_inc(volatile $SPACE $T *p) { return __atomic_add(p, ($T)1); }
$T $PREFIX_dec(volatile $SPACE $T *p) { return __atomic_sub(p, ($T)1); }
$T $PREFIX_xchg(volatile $SPACE $T *p, $T value) { return __atomic_exchange(p, value); }
$T $PREFIX_cmpxchg(volatile $SPACE $T *p, $T expected, $T value) { return __atomic_compareExchange(p, expected, value); }
@for OP: add sub min max and or xor
$T $PREFIX_$OP(volatile $SPACE $T *p, $T value) { return __atomic_$OP(p, value); }

@for SPACE: global local
float atomic_xchg(volatile $SPACE float *p, float value) {
  return as_float(__atomic_exchange((volatile $SPACE uint *)p, as_uint(value)));
}

// The devices offer neither sequential consistency nor device scope, so only the forms that name both exist.
@if version2
@for SPACE: global local
@for T BITS: int uint, uint uint, float uint, long ulong, ulong ulong, double ulong
void atomic_init(volatile $SPACE atomic_$T *p, $T value) { *($SPACE $T *)p = value; }
$T atomic_load_explicit(volatile $SPACE atomic_$T *p, memory_order order, memory_scope scope) {
  return as_$T(__atomic_or((volatile $SPACE $BITS *)p, ($BITS)0));
}
void atomic_store_explicit(volatile $SPACE atomic_$T *p, $T value, memory_order order, memory_scope scope) {
  __atomic_exchange((volatile $SPACE $BITS *)p, as_$BITS(value));
}
$T atomic_exchange_explicit(volatile $SPACE atomic_$T *p, $T value, memory_order order, memory_scope scope) {
  return as_$T(__atomic_exchange((volatile $SPACE $BITS *)p, as_$BITS(value)));
}
@for STRENGTH: strong weak
bool atomic_compare_exchange_$STRENGTH_explicit(volatile $SPACE atomic_$T *p, $T *expected, $T value, memory_order success, memory_order failure, memory_scope scope) {
  $BITS wanted = as_$BITS(*expected);
  $BITS found = __atomic_compareExchange((volatile $SPACE $BITS *)p, wanted, as_$BITS(value));
  if (found != wanted) *expected = as_$T(found);
  return found == wanted;
}

@if version2
@for SPACE: global local
@for T: int uint long ulong
@for OP: add sub min max and or xor
$T atomic_fetch_$OP_explicit(volatile $SPACE atomic_$T *p, $T value, memory_order order, memory_scope scope) {
  return __atomic_$OP((volatile $SPACE $T *)p, value);
}

@if version2
@for SPACE: global local
bool atomic_flag_test_and_set_explicit(volatile $SPACE atomic_flag *p, memory_order order, memory_scope scope) {
  return __atomic_exchange((volatile $SPACE uint *)p, 1u) != 0;
}
void atomic_flag_clear_explicit(volatile $SPACE atomic_flag *p, memory_order order, memory_scope scope) {
  __atomic_exchange((volatile $SPACE uint *)p, 0u);
}
