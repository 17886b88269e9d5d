/** `cl_khr_icd`: what the system's loader expects of a driver. */
import type { NameVersion } from './info-types';

export const icdExtension: NameVersion = { name: 'cl_khr_icd', version: 1 << 22 };

export const PLATFORM_ICD_SUFFIX_KHR = 0x0920;

/** The functions of the table that each handle points to, in order and without their `cl`. */
export const dispatchOrder: readonly string[] = `
  GetPlatformIDs GetPlatformInfo GetDeviceIDs GetDeviceInfo CreateContext CreateContextFromType RetainContext
  ReleaseContext GetContextInfo CreateCommandQueue RetainCommandQueue ReleaseCommandQueue GetCommandQueueInfo
  SetCommandQueueProperty CreateBuffer CreateImage2D CreateImage3D RetainMemObject ReleaseMemObject
  GetSupportedImageFormats GetMemObjectInfo GetImageInfo CreateSampler RetainSampler ReleaseSampler GetSamplerInfo
  CreateProgramWithSource CreateProgramWithBinary RetainProgram ReleaseProgram BuildProgram UnloadCompiler
  GetProgramInfo GetProgramBuildInfo CreateKernel CreateKernelsInProgram RetainKernel ReleaseKernel SetKernelArg
  GetKernelInfo GetKernelWorkGroupInfo WaitForEvents GetEventInfo RetainEvent ReleaseEvent GetEventProfilingInfo
  Flush Finish EnqueueReadBuffer EnqueueWriteBuffer EnqueueCopyBuffer EnqueueReadImage EnqueueWriteImage
  EnqueueCopyImage EnqueueCopyImageToBuffer EnqueueCopyBufferToImage EnqueueMapBuffer EnqueueMapImage
  EnqueueUnmapMemObject EnqueueNDRangeKernel EnqueueTask EnqueueNativeKernel EnqueueMarker EnqueueWaitForEvents
  EnqueueBarrier GetExtensionFunctionAddress

  CreateFromGLBuffer CreateFromGLTexture2D CreateFromGLTexture3D CreateFromGLRenderbuffer GetGLObjectInfo
  GetGLTextureInfo EnqueueAcquireGLObjects EnqueueReleaseGLObjects GetGLContextInfoKHR GetDeviceIDsFromD3D10KHR
  CreateFromD3D10BufferKHR CreateFromD3D10Texture2DKHR CreateFromD3D10Texture3DKHR EnqueueAcquireD3D10ObjectsKHR
  EnqueueReleaseD3D10ObjectsKHR

  SetEventCallback CreateSubBuffer SetMemObjectDestructorCallback CreateUserEvent SetUserEventStatus
  EnqueueReadBufferRect EnqueueWriteBufferRect EnqueueCopyBufferRect CreateSubDevicesEXT RetainDeviceEXT
  ReleaseDeviceEXT CreateEventFromGLsyncKHR

  CreateSubDevices RetainDevice ReleaseDevice CreateImage CreateProgramWithBuiltInKernels CompileProgram LinkProgram
  UnloadPlatformCompiler GetKernelArgInfo EnqueueFillBuffer EnqueueFillImage EnqueueMigrateMemObjects
  EnqueueMarkerWithWaitList EnqueueBarrierWithWaitList GetExtensionFunctionAddressForPlatform CreateFromGLTexture

  GetDeviceIDsFromD3D11KHR CreateFromD3D11BufferKHR CreateFromD3D11Texture2DKHR CreateFromD3D11Texture3DKHR
  CreateFromDX9MediaSurfaceKHR EnqueueAcquireD3D11ObjectsKHR EnqueueReleaseD3D11ObjectsKHR
  GetDeviceIDsFromDX9MediaAdapterKHR EnqueueAcquireDX9MediaSurfacesKHR EnqueueReleaseDX9MediaSurfacesKHR
  CreateFromEGLImageKHR EnqueueAcquireEGLObjectsKHR EnqueueReleaseEGLObjectsKHR CreateEventFromEGLSyncKHR

  CreateCommandQueueWithProperties CreatePipe GetPipeInfo SVMAlloc SVMFree EnqueueSVMFree EnqueueSVMMemcpy
  EnqueueSVMMemFill EnqueueSVMMap EnqueueSVMUnmap CreateSamplerWithProperties SetKernelArgSVMPointer SetKernelExecInfo
  GetKernelSubGroupInfoKHR

  CloneKernel CreateProgramWithIL EnqueueSVMMigrateMem GetDeviceAndHostTimer GetHostTimer GetKernelSubGroupInfo
  SetDefaultDeviceCommandQueue SetProgramReleaseCallback SetProgramSpecializationConstant CreateBufferWithProperties
  CreateImageWithProperties SetContextDestructorCallback GetKernelSuggestedLocalWorkSize`
  .trim()
  .split(/\s+/);

/** Of the table's functions that strictcl lacks, those that return an object, each with its number of parameters. */
export const absentCreators: Readonly<Record<string, number>> = {
  CreateFromGLBuffer: 4,
  CreateFromGLTexture2D: 6,
  CreateFromGLTexture3D: 6,
  CreateFromGLRenderbuffer: 4,
  CreateFromGLTexture: 6,
  CreateEventFromGLsyncKHR: 3,
  CreateFromD3D10BufferKHR: 4,
  CreateFromD3D10Texture2DKHR: 5,
  CreateFromD3D10Texture3DKHR: 5,
  CreateFromD3D11BufferKHR: 4,
  CreateFromD3D11Texture2DKHR: 5,
  CreateFromD3D11Texture3DKHR: 5,
  CreateFromDX9MediaSurfaceKHR: 6,
  CreateFromEGLImageKHR: 6,
  CreateEventFromEGLSyncKHR: 4,
};
