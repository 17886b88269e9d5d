/** The device queries of cl_khr_integer_dot_product, as bytes: the form in which a driver's own answers arrive. */
import { encodeInfo } from '../../backends/formats/info-codec';
import { CL } from '../../spec/constants';
import type { DeviceInfo } from '../../spec/device-queries';

/** Six `cl_bool`s, which are all false: the products are plain arithmetic. */
const ACCELERATION_PROPERTIES_SIZE = 24;

export function dotProductInfo(info: DeviceInfo, param: number): Uint8Array | undefined {
  if (!info.DEVICE_EXTENSIONS.split(' ').includes('cl_khr_integer_dot_product')) return undefined;
  switch (param) {
    case CL.DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
      return encodeInfo(
        'bitfield',
        CL.DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR |
          CL.DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR,
      );
    case CL.DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL.DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
      return new Uint8Array(ACCELERATION_PROPERTIES_SIZE);
    default:
      return undefined;
  }
}
