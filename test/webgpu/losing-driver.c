// SwiftShader, but its device is lost as a hung GPU's is, once a buffer of about TRIGGER_SIZE bytes has been made.
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

enum { VK_ERROR_DEVICE_LOST = -4, TRIGGER_SIZE = 4208 };
typedef void *(*GetFunction)(void *owner, const char *name);
typedef struct { uint32_t type; void *next; uint32_t flags; uint64_t size; } BufferCreateInfo;

static GetFunction realGetDeviceFunction;
static int isLost;
#define REAL(name, result, ...) ((result (*)(__VA_ARGS__))realGetDeviceFunction(device, name))

static int createBuffer(void *device, BufferCreateInfo *info, void *allocator, void *buffer) {
  if (info->size / 64 == TRIGGER_SIZE / 64) isLost = 1;
  return REAL("vkCreateBuffer", int, void *, void *, void *, void *)(device, info, allocator, buffer);
}

static int getFenceStatus(void *device, void *fence) {
  if (!isLost) return REAL("vkGetFenceStatus", int, void *, void *)(device, fence);
  // A lost device has stopped, and Dawn may free what it was using.
  REAL("vkDeviceWaitIdle", int, void *)(device);
  return VK_ERROR_DEVICE_LOST;
}

static void destroyDevice(void *device, void *allocator) {
  isLost = 0;
  REAL("vkDestroyDevice", void, void *, void *)(device, allocator);
}

static void *getDeviceFunction(void *device, const char *name) {
  if (!strcmp(name, "vkCreateBuffer")) return createBuffer;
  if (!strcmp(name, "vkGetFenceStatus")) return getFenceStatus;
  if (!strcmp(name, "vkDestroyDevice")) return destroyDevice;
  if (!strcmp(name, "vkGetDeviceProcAddr")) return getDeviceFunction;
  return realGetDeviceFunction(device, name);
}

static void *exported(const char *name) { return dlsym(dlopen(SWIFTSHADER, RTLD_NOW), name); }

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
  return ((int (*)(uint32_t *))exported(__func__))(version);
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
  void *real = ((GetFunction)exported(__func__))(instance, name);
  if (!real || strcmp(name, "vkGetDeviceProcAddr")) return real;
  realGetDeviceFunction = real;
  return getDeviceFunction;
}
