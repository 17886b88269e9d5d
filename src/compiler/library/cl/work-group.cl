// Work-item queries, barriers, fences and copies by a whole group.

uint get_work_dim(void) { return __launch_workDim(0); }

@for NAME VALUE BEYOND: global_id globalId 0, local_id localId 0, group_id groupId 0, global_offset globalOffset 0, global_size globalSize 1, local_size localSize 1, num_groups numGroups 1
size_t get_$NAME(uint d) {
  return d == 0 ? __launch_$VALUE(0) : d == 1 ? __launch_$VALUE(1) : d == 2 ? __launch_$VALUE(2) : $BEYOND;
}

@if version2
size_t get_enqueued_local_size(uint d) {
  uint x = __launch_enqueuedLocalSize(0), y = __launch_enqueuedLocalSize(1), z = __launch_enqueuedLocalSize(2);
  return d == 0 ? x : d == 1 ? y : d == 2 ? z : 1u;
}
size_t get_global_linear_id(void) {
  size_t x = get_global_id(0) - get_global_offset(0);
  size_t y = get_global_id(1) - get_global_offset(1);
  size_t z = get_global_id(2) - get_global_offset(2);
  return (z * get_global_size(1) + y) * get_global_size(0) + x;
}
size_t get_local_linear_id(void) { return __async_rank(); }
void work_group_barrier(uint flags) { __barrier(flags); }
void work_group_barrier(uint flags, memory_scope scope) { __barrier(flags); }
void atomic_work_item_fence(uint flags, memory_order order, memory_scope scope) {
  if (order != memory_order_relaxed) __fence(flags);
}

void barrier(uint flags) { __barrier(flags); }

@for NAME: mem read_mem write_mem
void $NAME_fence(uint flags) { __fence(flags); }

uint __async_rank(void) {
  return (__launch_localId(2) * __launch_localSize(1) + __launch_localId(1)) * __launch_localSize(0) + __launch_localId(0);
}
uint __async_workers(void) { return __launch_localSize(0) * __launch_localSize(1) * __launch_localSize(2); }

// Vectors of three lanes are copied as those of four, with their padding.
@for T: scalars
@for TO FROM: local global, global local
event_t async_work_group_strided_copy($TO $T3 *to, const $FROM $T3 *from, size_t count, size_t stride, event_t event) {
  return async_work_group_strided_copy(($TO $T4 *)to, (const $FROM $T4 *)from, count, stride, event);
}

// The group shares out a copy and does it at once, so waiting for it is a barrier.
@for T: scalars
@for N: nothing widths
event_t async_work_group_strided_copy(local $T$N *to, const global $T$N *from, size_t count, size_t stride, event_t event) {
  for (size_t i = __async_rank(); i < count; i += __async_workers()) to[i] = from[i * stride];
  return event;
}
event_t async_work_group_strided_copy(global $T$N *to, const local $T$N *from, size_t count, size_t stride, event_t event) {
  for (size_t i = __async_rank(); i < count; i += __async_workers()) to[i * stride] = from[i];
  return event;
}
event_t async_work_group_copy(local $T$N *to, const global $T$N *from, size_t count, event_t event) {
  return async_work_group_strided_copy(to, from, count, (size_t)1, event);
}
event_t async_work_group_copy(global $T$N *to, const local $T$N *from, size_t count, event_t event) {
  return async_work_group_strided_copy(to, from, count, (size_t)1, event);
}
void prefetch(const global $T$N *p, size_t count) {}

void wait_group_events(int count, event_t *events) { __barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
