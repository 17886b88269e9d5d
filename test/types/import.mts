import cl, {
  type ContextHandle,
  type DeviceHandle,
  type EventHandle,
  getDeviceInfo,
  type KernelHandle,
  type QueueHandle,
} from 'strictcl';

type Same<A, B> = 0 extends 1 & A ? false : [A, B] extends [B, A] ? true : false;
/** Compiles only if the value has exactly the type. */
declare function exactly<Expected>(): <Actual>(
  value: Actual,
  ...mismatch: Same<Actual, Expected> extends true ? [] : [never]
) => void;

declare const device: DeviceHandle;
declare const queue: QueueHandle;
declare const kernel: KernelHandle;
declare const event: EventHandle;
declare const either: boolean;

exactly<string>()(getDeviceInfo(device, cl.DEVICE_NAME));
exactly<boolean>()(getDeviceInfo(device, cl.DEVICE_IMAGE_SUPPORT));
exactly<number[]>()(getDeviceInfo(device, cl.DEVICE_MAX_WORK_ITEM_SIZES));
exactly<[number, number]>()(getDeviceInfo(device, cl.DEVICE_GLOBAL_MEM_SIZE));
exactly<DeviceHandle | null>()(getDeviceInfo(device, cl.DEVICE_PARENT_DEVICE));
exactly<Buffer>()(getDeviceInfo(device, 0x4100));
exactly<ContextHandle>()(cl.getCommandQueueInfo(queue, cl.QUEUE_CONTEXT));
exactly<string>()(cl.getKernelArgInfo(kernel, 0, cl.KERNEL_ARG_NAME));
exactly<number>()(cl.getKernelWorkGroupInfo(kernel, null, cl.KERNEL_WORK_GROUP_SIZE));
exactly<number>()(cl.getKernelSubGroupInfo(kernel, device, cl.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, [64]));

interface Wave {
  height: number;
}
declare const wave: Wave;
exactly<0>()(cl.setKernelArg(kernel, 0, null, wave));
exactly<0>()(cl.finish(queue));
exactly<Promise<0>>()(cl.finishAsync(queue));
exactly<0>()(cl.enqueueNDRangeKernel(queue, kernel, 1, null, [64]));
exactly<0>()(cl.enqueueTask(queue, kernel, [event], false));
exactly<EventHandle>()(cl.enqueueNDRangeKernel(queue, kernel, 1, null, [64], null, [], true));
exactly<EventHandle | 0>()(cl.enqueueTask(queue, kernel, null, either));
cl.setEventCallback(event, cl.COMPLETE, (data) => exactly<{ id: number }>()(data), { id: 1 });

const recorded = cl.createCommandBufferKHR([queue]);
exactly<number>()(cl.commandNDRangeKernelKHR(recorded, null, null, kernel, 1, null, [64]));
const launch = cl.commandNDRangeKernelKHR(recorded, null, null, kernel, 1, null, [64], null, null, true);
exactly<number[]>()(
  cl.getMutableCommandInfoKHR(launch.mutableCommand, cl.MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR),
);
exactly<0>()(cl.updateMutableCommandsKHR(recorded, [{ command: launch.mutableCommand, globalSize: [32] }]));
exactly<EventHandle>()(cl.enqueueCommandBufferKHR(null, recorded, null, true));

exactly<0>()(cl.getExtensionFunctionAddress('clFinalizeCommandBufferKHR')(recorded));

// @ts-expect-error: a driver's own function is not found
cl.getExtensionFunctionAddress('clTerminateContextKHR')();
// @ts-expect-error: a kernel is not a queue
cl.finish(kernel);
// @ts-expect-error: a global size is an array
cl.enqueueNDRangeKernel(queue, kernel, 1, null, 64);
// @ts-expect-error: the check itself can fail
exactly<number>()(getDeviceInfo(device, cl.DEVICE_NAME));
