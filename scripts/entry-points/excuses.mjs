/** Why a code that the specification lists is not provoked. The first row that matches gives the reason. */
export const excuses = [
  {
    calls: /EnqueueNativeKernel|SetProgramReleaseCallback/,
    codes: /./,
    reason: 'The entry point is unsupported, and says so before it reads its other arguments.',
  },
  {
    calls: /./,
    codes: /MEM_OBJECT_ALLOCATION_FAILURE|MAP_FAILURE/,
    reason: 'It takes a device or a host that has run out of memory.',
  },
  {
    calls: /SetKernelArg|UpdateMutableCommands/,
    codes: /MAX_SIZE_RESTRICTION_EXCEEDED/,
    reason: 'Only a driver that reads the `MaxByteOffset` decoration of SPIR-V can give it.',
  },
  {
    calls: /BuildProgram/,
    codes: /INVALID_BINARY/,
    reason: 'A bad binary is already refused when the program is created.',
  },
  {
    calls: /GetKernelArgInfo/,
    codes: /KERNEL_ARG_INFO_NOT_AVAILABLE/,
    reason: "It takes a native driver that tells nothing of a program that strictcl's compiler cannot read.",
  },
  {
    calls: /CreateCommandBuffer/,
    codes: /INVALID_CONTEXT/,
    reason: 'It takes two queues, and more than one is already `CL_INVALID_VALUE`.',
  },
  {
    calls: /CreateCommandBuffer/,
    codes: /INVALID_PROPERTY/,
    reason: 'Every device supports every valid property.',
  },
];
