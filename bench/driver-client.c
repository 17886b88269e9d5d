/* The C side of driver-overhead.mjs. For each line of input, it makes that measure once and prints the milliseconds. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

/* The arguments are the kernel's source, the number of launches, and the bytes of a transfer. */
int main(int count, char **words) {
  int launches = atoi(words[2]);
  size_t bytes = atol(words[3]), global = 1;
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, (const char **)&words[1], NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "put", NULL);
  cl_mem small[] = {clCreateBuffer(context, 0, 4, NULL, NULL), clCreateBuffer(context, 0, 4, NULL, NULL)};
  cl_mem large = clCreateBuffer(context, 0, bytes, NULL, NULL);
  char *host = memset(malloc(bytes), 1, bytes), line[16];

  while (fgets(line, sizeof line, stdin)) {
    int result = 0, isRight;
    double start = milliseconds(), end;
    if (strcmp(line, "launch\n") == 0) {
      for (int value = 0; value < launches; value++) {
        float scale = 1 + (value & 1);
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &small[value & 1]);
        clSetKernelArg(kernel, 1, sizeof value, &value);
        clSetKernelArg(kernel, 2, sizeof scale, &scale);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL);
      }
      end = milliseconds();
      clEnqueueReadBuffer(queue, small[1], CL_TRUE, 0, 4, &result, 0, NULL, NULL);
      isRight = result == 2 * (launches - 1);
    } else {
      int reads = strcmp(line, "read\n") == 0;
      host[bytes - 1] = reads ? 0 : 7;
      if (reads) clEnqueueReadBuffer(queue, large, CL_TRUE, 0, bytes, host, 0, NULL, NULL);
      else clEnqueueWriteBuffer(queue, large, CL_TRUE, 0, bytes, host, 0, NULL, NULL);
      clFinish(queue);
      end = milliseconds();
      isRight = host[bytes - 1] == 7;
    }
    if (!isRight) return 1;
    printf("%f\n", end - start);
    fflush(stdout);
  }
}
