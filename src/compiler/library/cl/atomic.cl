// Those on 64 bits only exist with cl_khr_int64_base_atomics.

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

// The intrinsics are relaxed. Any other order gets a fence on either side.
@if version2
void __atom_order(memory_order order) {
  if (order != memory_order_relaxed) __fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

@if version2
@for T BITS: int uint, uint uint, float uint, long ulong, ulong ulong, double ulong
void atomic_init(volatile atomic_$T *p, $T value) { *($T *)p = value; }
$T atomic_load_explicit(volatile atomic_$T *p, memory_order order, memory_scope scope) {
  $BITS found = __atomic_or((volatile $BITS *)p, ($BITS)0);
  __atom_order(order);
  return as_$T(found);
}
void atomic_store_explicit(volatile atomic_$T *p, $T value, memory_order order, memory_scope scope) {
  __atom_order(order);
  __atomic_exchange((volatile $BITS *)p, as_$BITS(value));
}
$T atomic_exchange_explicit(volatile atomic_$T *p, $T value, memory_order order, memory_scope scope) {
  __atom_order(order);
  $BITS found = __atomic_exchange((volatile $BITS *)p, as_$BITS(value));
  __atom_order(order);
  return as_$T(found);
}
@for STRENGTH: strong weak
bool atomic_compare_exchange_$STRENGTH_explicit(volatile atomic_$T *p, $T *expected, $T value, memory_order success, memory_order failure, memory_scope scope) {
  $BITS wanted = as_$BITS(*expected);
  __atom_order(success);
  $BITS found = __atomic_compareExchange((volatile $BITS *)p, wanted, as_$BITS(value));
  __atom_order(success);
  if (found != wanted) *expected = as_$T(found);
  return found == wanted;
}

@if version2
@for T: int uint long ulong
@for OP: add sub min max and or xor
$T atomic_fetch_$OP_explicit(volatile atomic_$T *p, $T value, memory_order order, memory_scope scope) {
  __atom_order(order);
  $T found = __atomic_$OP((volatile $T *)p, value);
  __atom_order(order);
  return found;
}

@if version2
bool atomic_flag_test_and_set_explicit(volatile atomic_flag *p, memory_order order, memory_scope scope) {
  return atomic_exchange_explicit((volatile atomic_uint *)p, 1u, order, scope) != 0;
}
void atomic_flag_clear_explicit(volatile atomic_flag *p, memory_order order, memory_scope scope) {
  atomic_store_explicit((volatile atomic_uint *)p, 0u, order, scope);
}

// Without a scope, it is the device's. Atomics on global memory have that scope whatever they name.
@if __opencl_c_atomic_scope_device
bool atomic_flag_test_and_set_explicit(volatile atomic_flag *p, memory_order order) {
  return atomic_flag_test_and_set_explicit(p, order, memory_scope_device);
}
void atomic_flag_clear_explicit(volatile atomic_flag *p, memory_order order) {
  atomic_flag_clear_explicit(p, order, memory_scope_device);
}
@for T: int uint float long ulong double
$T atomic_load_explicit(volatile atomic_$T *p, memory_order order) {
  return atomic_load_explicit(p, order, memory_scope_device);
}
void atomic_store_explicit(volatile atomic_$T *p, $T value, memory_order order) {
  atomic_store_explicit(p, value, order, memory_scope_device);
}
$T atomic_exchange_explicit(volatile atomic_$T *p, $T value, memory_order order) {
  return atomic_exchange_explicit(p, value, order, memory_scope_device);
}
@for STRENGTH: strong weak
bool atomic_compare_exchange_$STRENGTH_explicit(volatile atomic_$T *p, $T *expected, $T value, memory_order success, memory_order failure) {
  return atomic_compare_exchange_$STRENGTH_explicit(p, expected, value, success, failure, memory_scope_device);
}

@if __opencl_c_atomic_scope_device
@for T: int uint long ulong
@for OP: add sub min max and or xor
$T atomic_fetch_$OP_explicit(volatile atomic_$T *p, $T value, memory_order order) {
  return atomic_fetch_$OP_explicit(p, value, order, memory_scope_device);
}

// Without an order, it is sequential consistency.
@if __opencl_c_atomic_order_seq_cst
@if __opencl_c_atomic_scope_device
bool atomic_flag_test_and_set(volatile atomic_flag *p) { return atomic_flag_test_and_set_explicit(p, memory_order_seq_cst); }
void atomic_flag_clear(volatile atomic_flag *p) { atomic_flag_clear_explicit(p, memory_order_seq_cst); }
@for T: int uint float long ulong double
$T atomic_load(volatile atomic_$T *p) { return atomic_load_explicit(p, memory_order_seq_cst); }
void atomic_store(volatile atomic_$T *p, $T value) { atomic_store_explicit(p, value, memory_order_seq_cst); }
$T atomic_exchange(volatile atomic_$T *p, $T value) { return atomic_exchange_explicit(p, value, memory_order_seq_cst); }
@for STRENGTH: strong weak
bool atomic_compare_exchange_$STRENGTH(volatile atomic_$T *p, $T *expected, $T value) {
  return atomic_compare_exchange_$STRENGTH_explicit(p, expected, value, memory_order_seq_cst, memory_order_seq_cst);
}

@if __opencl_c_atomic_order_seq_cst
@if __opencl_c_atomic_scope_device
@for T: int uint long ulong
@for OP: add sub min max and or xor
$T atomic_fetch_$OP(volatile atomic_$T *p, $T value) { return atomic_fetch_$OP_explicit(p, value, memory_order_seq_cst); }
