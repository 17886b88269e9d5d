/** How many bytes of unfinished transfers a back end holds before a call waits for the device. */
export const MAX_BYTES_IN_FLIGHT = 256 << 20;
