// SwiftShader, but its device claims to be a discrete GPU.
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

enum { VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU = 2 };
typedef struct { uint32_t apiVersion, driverVersion, vendor, device, type; } Properties;
typedef struct { uint32_t type; void *next; Properties properties; } Properties2;

static void (*realGetProperties)(void *, Properties *);
static void (*realGetProperties2)(void *, Properties2 *);

static void pose(Properties *properties) {
  properties->type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  // SwiftShader is also known by its device number.
  properties->device = 1;
}

static void getProperties(void *device, Properties *properties) {
  realGetProperties(device, properties);
  pose(properties);
}

static void getProperties2(void *device, Properties2 *chain) {
  realGetProperties2(device, chain);
  pose(&chain->properties);
}

static void *exported(const char *name) { return dlsym(dlopen(SWIFTSHADER, RTLD_NOW), name); }

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
  return ((int (*)(uint32_t *))exported(__func__))(version);
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
  void *real = ((void *(*)(void *, const char *))exported(__func__))(instance, name);
  if (real && !strcmp(name, "vkGetPhysicalDeviceProperties")) {
    realGetProperties = real;
    return getProperties;
  }
  if (real && strstr(name, "vkGetPhysicalDeviceProperties2")) {
    realGetProperties2 = real;
    return getProperties2;
  }
  return real;
}
