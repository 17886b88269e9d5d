/* What the C programs of the driver's tests share. Each runs the case that its first argument names. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPECT(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s does not hold\n", __LINE__, #condition), exit(1)))
#define OK(call) EXPECT((call) == CL_SUCCESS)

static const char *SOURCE =
    "kernel void add(global int *data, int amount) { data[get_global_id(0)] += amount; }\n"
    "kernel void put(global ulong *out, ulong value) { *out = value; }\n"
    "kernel void say(int value) { printf(\"kernel %d\\n\", value); }\n"
    "kernel void spin(volatile global int *flag) { while (*flag == 0) {} }\n";

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;

static cl_command_queue new_queue(cl_command_queue_properties properties) {
  cl_int status;
  cl_command_queue made = clCreateCommandQueue(context, device, properties, &status);
  OK(status);
  return made;
}

static cl_mem new_buffer(cl_mem_flags flags, size_t size, void *host) {
  cl_int status;
  cl_mem made = clCreateBuffer(context, flags, size, host, &status);
  OK(status);
  return made;
}

static cl_kernel new_kernel(const char *name) {
  cl_int status;
  cl_kernel made = clCreateKernel(program, name, &status);
  OK(status);
  return made;
}

static void add(cl_command_queue on, cl_mem buffer, size_t count, int amount, cl_event *event) {
  cl_kernel kernel = new_kernel("add");
  OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  OK(clSetKernelArg(kernel, 1, sizeof amount, &amount));
  OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &count, NULL, 0, NULL, event));
  OK(clReleaseKernel(kernel));
}

static int first_of(cl_mem buffer) {
  int value = -1;
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
  return value;
}

static void open_rig(void) {
  OK(clGetPlatformIDs(1, &platform, NULL));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
  context = clCreateContext(properties, 1, &device, NULL, NULL, NULL);
  queue = new_queue(0);
  program = clCreateProgramWithSource(context, 1, &SOURCE, NULL, NULL);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
}

#define CASE(name) \
  if (strcmp(words[1], #name) == 0) return name(), 0
