// The CTS reports all conversions as one subtest, which takes hours. Here each case that it can name is one.

const INTEGERS = ['uchar', 'char', 'ushort', 'short', 'uint', 'int', 'ulong', 'long'];
const TYPES = [...INTEGERS, 'half', 'float', 'double'];
const ROUNDINGS = ['', '_rte', '_rtp', '_rtn', '_rtz'];

const namesOf = (to, from) =>
  (INTEGERS.includes(to) ? ['', '_sat'] : ['']).flatMap((saturation) =>
    ROUNDINGS.map((rounding) => `${to}${saturation}${rounding}_${from}`),
  );

export const conversionCases = {
  names: TYPES.flatMap((to) => TYPES.flatMap((from) => namesOf(to, from))),

  /** A case whose type the device lacks is passed over in silence, so only one that was built has passed. */
  verdict(name, { conversions }, log) {
    if (conversions !== 'pass') return conversions;
    const [, conversion, from] = name.match(/^(.*)_([a-z]+)$/);
    return log.includes(`Building convert_${conversion}( ${from} ) test`) ? 'pass' : 'skip';
  },
};
