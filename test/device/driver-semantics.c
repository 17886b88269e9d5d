/* What a C program may expect of any OpenCL driver. */
#include "../support/driver-rig.h"

#include <sys/mman.h>

static void *add_many_times(void *index) {
  int data[64] = {0}, amount = (intptr_t)index + 1;
  cl_command_queue own = new_queue(0);
  cl_mem buffer = new_buffer(CL_MEM_COPY_HOST_PTR, sizeof data, data);
  for (int round = 1; round <= 50; round++) {
    add(own, buffer, 64, amount, NULL);
    OK(clEnqueueReadBuffer(own, buffer, round & 1, 0, sizeof data, data, 0, NULL, NULL));
    if (!(round & 1)) OK(clFinish(own));
    EXPECT(data[0] == round * amount && data[63] == round * amount);
  }
  OK(clReleaseMemObject(buffer));
  OK(clReleaseCommandQueue(own));
  return NULL;
}

static void many_threads(void) {
  pthread_t threads[16];
  for (intptr_t at = 0; at < 16; at++) pthread_create(&threads[at], NULL, add_many_times, (void *)at);
  for (int at = 0; at < 16; at++) pthread_join(threads[at], NULL);
}

static cl_event gate;
static int gate_status, source_value;

static void *open_gate(void *unused) {
  usleep(100000);
  source_value = 42;
  OK(clSetUserEventStatus(gate, gate_status));
  return NULL;
}

static pthread_t open_gate_later(int status) {
  pthread_t thread;
  gate = clCreateUserEvent(context, NULL);
  gate_status = status;
  source_value = 0;
  pthread_create(&thread, NULL, open_gate, NULL);
  return thread;
}

static void user_events(void) {
  cl_mem buffer = new_buffer(0, sizeof(int), NULL);
  for (int way = 0; way < 4; way++) {
    int value = 0;
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    pthread_t opener = open_gate_later(CL_COMPLETE);
    cl_event written;
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof value, &source_value, 1, &gate, &written));
    if (way == 0) OK(clFinish(queue));
    if (way == 1) OK(clWaitForEvents(1, &written));
    if (way == 2) {
      int *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, sizeof value, 0, NULL, NULL, NULL);
      EXPECT(*mapped == 42);
      OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
    }
    EXPECT(way == 3 || source_value == 42);
    EXPECT(first_of(buffer) == 42);
    pthread_join(opener, NULL);
  }
}

static void failed_user_event(void) {
  cl_mem buffer = new_buffer(0, sizeof(int), NULL);
  pthread_t opener = open_gate_later(-7);
  cl_int status;
  cl_uint maps;
  EXPECT(!clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, sizeof(int), 1, &gate, NULL, &status));
  EXPECT(status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  OK(clGetMemObjectInfo(buffer, CL_MEM_MAP_COUNT, sizeof maps, &maps, NULL));
  EXPECT(maps == 0);
  pthread_join(opener, NULL);
}

static sem_t called;
static int read_back;

static void CL_CALLBACK on_read(cl_event event, cl_int status, void *next) {
  cl_command_type type;
  OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
  EXPECT(type == CL_COMMAND_READ_BUFFER && status == CL_COMPLETE && read_back == 5);
  OK(clSetUserEventStatus(next, CL_COMPLETE));
}

static void CL_CALLBACK on_built(cl_program built, void *data) {
  cl_build_status status;
  OK(clGetProgramBuildInfo(built, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL));
  EXPECT(status == CL_BUILD_SUCCESS && data == (void *)0xfedcba9876543211);
  sem_post(&called);
}

static void CL_CALLBACK on_destroyed(cl_mem memory, void *expected) {
  EXPECT(memory == expected);
  sem_post(&called);
}

static void callbacks(void) {
  int zero = 0;
  cl_event read, next = clCreateUserEvent(context, NULL);
  cl_mem buffer = new_buffer(CL_MEM_COPY_HOST_PTR, sizeof zero, &zero);
  add(queue, buffer, 1, 5, NULL);
  OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof read_back, &read_back, 0, NULL, &read));
  OK(clSetEventCallback(read, CL_COMPLETE, on_read, next));
  OK(clReleaseEvent(read));
  OK(clFlush(queue));
  OK(clWaitForEvents(1, &next));

  cl_program other = clCreateProgramWithSource(context, 1, &SOURCE, NULL, NULL);
  OK(clBuildProgram(other, 0, NULL, NULL, on_built, (void *)0xfedcba9876543211));
  sem_wait(&called);
  OK(clSetMemObjectDestructorCallback(buffer, on_destroyed, buffer));
  OK(clReleaseMemObject(buffer));
  sem_wait(&called);
}

static void maps(void) {
  cl_uint bits;
  OK(clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL));
  cl_mem buffer = new_buffer(CL_MEM_ALLOC_HOST_PTR, 40, NULL), other = new_buffer(0, 40, NULL);
  int *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, 40, 0, NULL, NULL, NULL);
  EXPECT((uintptr_t)mapped % (bits / 8) == 0);
  for (int at = 0; at < 10; at++) mapped[at] = at + 1;
  OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
  add(queue, buffer, 10, 100, NULL);

  /* Each command uses the pointer before the one ahead of it is known to have ended. */
  mapped = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0, 40, 0, NULL, NULL, NULL);
  OK(clEnqueueWriteBuffer(queue, other, CL_FALSE, 0, 36, mapped + 1, 0, NULL, NULL));
  add(queue, other, 1, 1000, NULL);
  OK(clEnqueueReadBuffer(queue, other, CL_FALSE, 0, 4, mapped, 0, NULL, NULL));
  OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
  EXPECT(first_of(buffer) == 1102);
  EXPECT(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL) == CL_INVALID_VALUE);
}

static void host_pointers(void) {
  static int host[1024] __attribute__((aligned(4096)));
  cl_mem buffer = new_buffer(CL_MEM_USE_HOST_PTR, sizeof host, host);
  cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){2048, 1024}, NULL);
  void *pointer;
  OK(clGetMemObjectInfo(part, CL_MEM_HOST_PTR, sizeof pointer, &pointer, NULL));
  EXPECT(pointer == host + 512);

  add(queue, buffer, 1024, 3, NULL);
  int *mapped = clEnqueueMapBuffer(queue, part, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 8, 16, 0, NULL, NULL, NULL);
  EXPECT(mapped == host + 514 && mapped[0] == 3 && mapped[3] == 3);
  mapped[1] = 50;
  OK(clEnqueueUnmapMemObject(queue, part, mapped, 0, NULL, NULL));
  add(queue, buffer, 1024, 1, NULL);
  int values[2];
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 514 * 4, sizeof values, values, 0, NULL, NULL));
  EXPECT(values[0] == 4 && values[1] == 51);

  /* A device that shares the host's memory works on the array itself. */
  cl_device_type type;
  OK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
  if (!(type & CL_DEVICE_TYPE_CPU)) return;
  host[7] = 70;
  add(queue, buffer, 1024, 1, NULL);
  OK(clFinish(queue));
  EXPECT(host[7] == 71 && host[8] == 5);
}

static void read_only_host_pointer(void) {
  int *host = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  host[0] = 9;
  mprotect(host, 4096, PROT_READ);
  cl_mem source = new_buffer(CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, 4096, host), target = new_buffer(0, 4096, NULL);
  OK(clEnqueueCopyBuffer(queue, source, target, 0, 0, 4096, 0, NULL, NULL));
  EXPECT(first_of(target) == 9);
}

static void rectangles(void) {
  char pixels[16], host[40];
  for (int at = 0; at < 16; at++) pixels[at] = 'a' + at;
  cl_mem buffer = new_buffer(CL_MEM_COPY_HOST_PTR, sizeof pixels, pixels);
  for (int blocking = 0; blocking < 2; blocking++) {
    memset(host, '.', sizeof host);
    OK(clEnqueueReadBufferRect(queue, buffer, blocking, (size_t[]){1, 1, 0}, (size_t[]){2, 1, 0}, (size_t[]){2, 3, 1},
                               4, 0, 10, 0, host, 0, NULL, NULL));
    OK(clFinish(queue));
    EXPECT(memcmp(host, "............fg........jk........no......", sizeof host) == 0);
  }
}

/* The driver copies on several threads only where it finds many cores. */
int sched_getaffinity(pid_t process, size_t size, cpu_set_t *cores) {
  memset(cores, 0xff, size);
  return 0;
}

static void large_transfers(void) {
  size_t count = (19 << 18) + 3, size = 4 * count;
  int *given = malloc(size), *taken = calloc(size, 1);
  for (size_t at = 0; at < count; at++) given[at] = at * 2654435761u;
  cl_mem buffer = new_buffer(0, size + 8, NULL);
  cl_event event;
  OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 8, size, given, 0, NULL, &event));
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 8, size, taken, 1, &event, NULL));
  EXPECT(memcmp(given, taken, size) == 0);
  /* This one is not cut into pieces, and its size is odd. */
  memset(taken, 0, size);
  OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 8, size - 1, taken, 0, NULL, NULL));
  OK(clFinish(queue));
  EXPECT(memcmp(given, taken, size - 1) == 0 && ((char *)taken)[size - 1] == 0);
}

/* A block that the driver still reads must not serve the next transfer. */
static void pending_writes(void) {
  enum { COUNT = 1 << 16, WRITES = 24 };
  static int given[WRITES][COUNT], taken[WRITES][COUNT];
  cl_mem buffer = new_buffer(0, sizeof given, NULL), busy = new_buffer(0, 16 << 20, NULL);
  for (int round = 0; round < 20; round++) add(queue, busy, 1 << 22, 1, NULL);
  for (int at = 0; at < WRITES; at++) {
    size_t offset = at * sizeof given[0];
    for (int item = 0; item < COUNT; item++) given[at][item] = at * COUNT + item;
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset, sizeof given[0], given[at], 0, NULL, NULL));
  }
  OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof taken, taken, 0, NULL, NULL));
  OK(clFinish(queue));
  EXPECT(memcmp(given, taken, sizeof given) == 0);
}

static void many_pending_reads(void) {
  static int counts[3000];
  int last = 0;
  cl_mem buffer = new_buffer(CL_MEM_COPY_HOST_PTR, sizeof last, &last);
  for (int at = 0; at < 3000; at++) {
    if (at % 100 == 0) add(queue, buffer, 1, 1, NULL);
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, &counts[at], 0, NULL, NULL));
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, &last, 0, NULL, NULL));
  }
  OK(clFinish(queue));
  for (int at = 0; at < 3000; at++) EXPECT(counts[at] == at / 100 + 1);
  EXPECT(last == 30);
}

static void read_without_wait(void) {
  int seven = 7;
  volatile int seen = 0;
  cl_mem buffer = new_buffer(CL_MEM_COPY_HOST_PTR, sizeof seven, &seven);
  OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof seen, (void *)&seen, 0, NULL, NULL));
  OK(clFlush(queue));
  while (seen != 7) usleep(1000);
}

static void value_like_a_handle(void) {
  cl_mem buffer = new_buffer(0, 8, NULL), back;
  cl_kernel kernel = new_kernel("put");
  OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  OK(clSetKernelArg(kernel, 1, sizeof buffer, &buffer));
  OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 8, &back, 0, NULL, NULL));
  EXPECT(back == buffer);
}

static void binaries(void) {
  size_t size;
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  unsigned char *binary = malloc(size);
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  cl_int status = 1, zero = 0;
  program = clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&binary, &status, NULL);
  OK(status);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  cl_mem buffer = new_buffer(CL_MEM_COPY_HOST_PTR, sizeof zero, &zero);
  add(queue, buffer, 1, 6, NULL);
  EXPECT(first_of(buffer) == 6);
}

static void all_devices_through_an_int(void) {
  int type = CL_DEVICE_TYPE_ALL;
  cl_device_id found;
  OK(clGetDeviceIDs(platform, type, 1, &found, NULL));
  EXPECT(found == device);
}

static void launch_times(void) {
  cl_event event;
  cl_ulong queued, started, ended;
  add(new_queue(CL_QUEUE_PROFILING_ENABLE), new_buffer(CL_MEM_COPY_HOST_PTR, 4, &(int){0}), 1, 1, &event);
  OK(clWaitForEvents(1, &event));
  OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED, 8, &queued, NULL));
  OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, 8, &started, NULL));
  OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &ended, NULL));
  EXPECT(queued < started && started <= ended);
}

/* The test compares the output. */
static void printing(void) {
  cl_kernel kernel = new_kernel("say");
  for (int value = 0; value < 2; value++) {
    printf("before\n");
    OK(clSetKernelArg(kernel, 0, sizeof value, &value));
    OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    OK(clFinish(queue));
    printf("after\n");
    fflush(stdout);
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }
}

static void relative_includes(void) {
  char folder[] = "includes-XXXXXX";
  EXPECT(chdir(mkdtemp(folder)) == 0);
  FILE *file = fopen("amount.h", "w");
  fputs("#define AMOUNT 3\n", file);
  fclose(file);
  /* The length counts the closing NUL, as `sizeof` does. */
  const char text[] = "#include \"amount.h\"\nkernel void f(global int *out) { *out = AMOUNT; }", *pointer = text;
  cl_program other = clCreateProgramWithSource(context, 1, &pointer, &(size_t){sizeof text}, NULL);
  OK(clBuildProgram(other, 0, NULL, "-I .", NULL, NULL));
}

/* Debian's headers have an older revision of these functions. */
#define FIND(name, result, ...) \
  result (*name)(__VA_ARGS__) = clGetExtensionFunctionAddressForPlatform(platform, "cl" #name "KHR")

static void command_buffers(void) {
  FIND(CreateCommandBuffer, void *, cl_uint, cl_command_queue *, cl_ulong *, cl_int *);
  FIND(CommandNDRangeKernel, cl_int, void *, void *, void *, cl_kernel, cl_uint, size_t *, size_t *, size_t *, cl_uint,
       void *, cl_uint *, void **);
  FIND(FinalizeCommandBuffer, cl_int, void *);
  FIND(EnqueueCommandBuffer, cl_int, cl_uint, cl_command_queue *, void *, cl_uint, void *, void *);
  FIND(UpdateMutableCommands, cl_int, void *, cl_uint, cl_uint *, void **);
  enum { FLAGS = 0x1293, MUTABLE = 1 << 1, DISPATCH_CONFIG = 0 };

  int values[2] = {0}, amount = 2;
  size_t one = 1, two = 2;
  cl_mem first = new_buffer(CL_MEM_COPY_HOST_PTR, 8, values), second = new_buffer(CL_MEM_COPY_HOST_PTR, 8, values);
  cl_kernel kernel = new_kernel("add");
  OK(clSetKernelArg(kernel, 0, sizeof first, &first));
  OK(clSetKernelArg(kernel, 1, sizeof amount, &amount));
  void *commands = CreateCommandBuffer(1, &queue, (cl_ulong[]){FLAGS, MUTABLE, 0}, NULL), *launch;
  OK(CommandNDRangeKernel(commands, NULL, NULL, kernel, 1, NULL, &one, NULL, 0, NULL, NULL, &launch));
  OK(FinalizeCommandBuffer(commands));
  OK(EnqueueCommandBuffer(1, &queue, commands, 0, NULL, NULL));
  EXPECT(first_of(first) == 2);

  amount = 9;
  struct { cl_uint index; size_t size; void *value; } arguments[] = {{0, sizeof second, &second}, {1, 4, &amount}};
  struct { void *command; cl_uint counts[3], dimensions; void *lists[3], *offset, *global, *local; } update = {
      launch, {2}, 0, {arguments}, NULL, &two, NULL};
  OK(UpdateMutableCommands(commands, 1, (cl_uint[]){DISPATCH_CONFIG}, (void *[]){&update}));
  OK(EnqueueCommandBuffer(0, NULL, commands, 0, NULL, NULL));
  OK(clEnqueueReadBuffer(queue, second, CL_TRUE, 0, 8, values, 0, NULL, NULL));
  EXPECT(values[0] == 9 && values[1] == 9 && first_of(first) == 2);
}

static void mistakes(void) {
  cl_mem buffer = new_buffer(0, 4, NULL), released = new_buffer(0, 4, NULL);
  cl_kernel kernel = new_kernel("add");
  void *garbage = (void *)0x1234;
  cl_int status;
  char byte;
  OK(clReleaseMemObject(released));
  EXPECT(clReleaseMemObject(released) == CL_INVALID_MEM_OBJECT);
  EXPECT(clSetKernelArg(kernel, 0, sizeof garbage, &garbage) == CL_INVALID_MEM_OBJECT);
  EXPECT(clSetKernelArg(kernel, 1, (size_t)-1, &byte) == CL_INVALID_ARG_SIZE);
  EXPECT(clEnqueueReadBuffer(queue, (cl_mem)kernel, CL_TRUE, 0, 1, &byte, 0, NULL, NULL) == CL_INVALID_MEM_OBJECT);
  EXPECT(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 1ul << 40, &byte, 0, NULL, NULL) == CL_INVALID_VALUE);
  EXPECT(clEnqueueNDRangeKernel(queue, kernel, 1000000, NULL, &(size_t){1}, NULL, 0, NULL, NULL) ==
         CL_INVALID_WORK_DIMENSION);
  EXPECT(!clCreateKernel(program, garbage, &status) && status == CL_INVALID_VALUE);
  EXPECT(clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, CL_FALSE, NULL) == CL_INVALID_OPERATION);
  EXPECT(clGetDeviceInfo(device, CL_DEVICE_NAME, 1, &byte, NULL) == CL_INVALID_VALUE);
}

static cl_device_svm_capabilities svm_capabilities(void) {
  cl_device_svm_capabilities capabilities;
  OK(clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities, &capabilities, NULL));
  return capabilities;
}

static void no_svm(void) {
  EXPECT(svm_capabilities() == 0 && !clSVMAlloc(context, 0, 64, 0));
  EXPECT(clEnqueueSVMMemcpy(queue, CL_TRUE, &device, &platform, 1, 0, NULL, NULL) == CL_INVALID_OPERATION);
}

static void CL_CALLBACK free_nodes(cl_command_queue on, cl_uint count, void *nodes[], void *first) {
  EXPECT(on == queue && count == 100 && nodes[0] == first);
  for (cl_uint at = 0; at < count; at++) clSVMFree(context, nodes[at]);
  sem_post(&called);
}

static void svm(void) {
  EXPECT(svm_capabilities() == CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
  struct node { struct node *next; cl_long value; } *nodes[100], copy, other;
  for (int at = 99; at >= 0; at--) {
    nodes[at] = clSVMAlloc(context, 0, sizeof copy, 0);
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, nodes[at], sizeof copy, 0, NULL, NULL));
    *nodes[at] = (struct node){at < 99 ? nodes[at + 1] : NULL, at};
    OK(clEnqueueSVMUnmap(queue, nodes[at], 0, NULL, NULL));
  }
  const char *text = "struct node { global struct node *next; long value; };"
                     "kernel void sum(global struct node *n) { for (; n->next; n = n->next) n->next->value += n->value; }";
  program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  cl_kernel kernel = new_kernel("sum");
  OK(clSetKernelArgSVMPointer(kernel, 0, nodes[0]));
  OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof nodes, nodes));
  OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  OK(clEnqueueSVMMemcpy(queue, CL_FALSE, &copy, nodes[99], sizeof copy, 0, NULL, NULL));
  OK(clEnqueueSVMMemcpy(queue, CL_FALSE, &other, &copy, sizeof copy, 0, NULL, NULL));
  OK(clEnqueueSVMMemcpy(queue, CL_FALSE, &nodes[3]->value, &other.value, 8, 0, NULL, NULL));
  OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, nodes[3], sizeof copy, 0, NULL, NULL));
  EXPECT(nodes[3]->value == 4950 && nodes[3]->next == nodes[4]);
  OK(clEnqueueSVMUnmap(queue, nodes[3], 0, NULL, NULL));
  OK(clEnqueueSVMFree(queue, 100, (void **)nodes, free_nodes, nodes[0], 0, NULL, NULL));
  sem_wait(&called);
}

static void sub_groups(void) {
  FIND(GetKernelSubGroupInfo, cl_int, cl_kernel, cl_device_id, cl_uint, size_t, void *, size_t, void *, size_t *);
  enum { SUB_GROUP_SIZES = 0x4108, COMPILE_SUB_GROUP_SIZE = 0x410a };
  const char *source = "__attribute__((intel_reqd_sub_group_size(16))) kernel void k(void) {}";
  program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  cl_kernel kernel = new_kernel("k");

  size_t local[2] = {8, 5}, answer, sizes[4];
  EXPECT(GetKernelSubGroupInfo);
  OK(GetKernelSubGroupInfo(kernel, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof local, local, sizeof answer, &answer, NULL));
  EXPECT(answer == 3);
  OK(clGetKernelSubGroupInfo(kernel, device, COMPILE_SUB_GROUP_SIZE, 0, NULL, sizeof answer, &answer, NULL));
  EXPECT(answer == 16);
  OK(clGetDeviceInfo(device, SUB_GROUP_SIZES, sizeof sizes, sizes, NULL));
  EXPECT(sizes[2] == 16);
}

int main(int count, char **words) {
  sem_init(&called, 0, 0);
  open_rig();
  CASE(many_threads);
  CASE(user_events);
  CASE(failed_user_event);
  CASE(callbacks);
  CASE(maps);
  CASE(host_pointers);
  CASE(read_only_host_pointer);
  CASE(rectangles);
  CASE(large_transfers);
  CASE(pending_writes);
  CASE(many_pending_reads);
  CASE(read_without_wait);
  CASE(value_like_a_handle);
  CASE(binaries);
  CASE(all_devices_through_an_int);
  CASE(launch_times);
  CASE(printing);
  CASE(relative_includes);
  CASE(command_buffers);
  CASE(sub_groups);
  CASE(mistakes);
  CASE(no_svm);
  CASE(svm);
  return 2;
}
