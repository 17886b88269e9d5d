/** How an entry point's parameters are declared. Names, types and order are those of the C API. */

/** What a parameter, or each item of a list, holds. */
export type Kind =
  | 'integer'
  | 'handle'
  | 'string'
  /** Host memory that the call reads or writes. */
  | 'bytes'
  /** An address in shared virtual memory or in a mapping. */
  | 'pointer'
  | 'struct'
  | 'callback'
  /** Passed on to a callback, and never read. */
  | 'userData';

/** Which of the specification's constants name an integer's value. A property list has names for its keys. */
export type Constants = 'enumerant' | 'deviceType' | 'queueProperties' | 'memoryFlags' | 'mapFlags';

/**
 * C takes counts and out-parameters. The entry points, and the JavaScript APIs over them, leave both out: an array
 * knows its length, and results are returned.
 */
export type Language = 'c' | 'js';

export interface Parameter {
  readonly name: string;
  readonly kind: Kind;
  /** The C type of the value, or of each item, without `const` and `*`. */
  readonly type: string;
  /**
   * Makes it a pointer to this many items: a fixed number, as many as the named parameter says, or up to a closing 0.
   * A list that only JavaScript takes has its own length. `bytes` without it reach as far as the other arguments imply.
   */
  readonly length?: number | { readonly parameter: string } | 'terminated' | 'own';
  /** In C, the list holds pointers to its structs. */
  readonly indirect?: true;
  /** The call writes through it. Unless it is `bytes`, JavaScript takes a flag here that asks for the result. */
  readonly out?: true;
  /** Null is valid in some call, and stands for NULL or 0. */
  readonly nullable?: true;
  readonly constants?: Constants;
  readonly only?: Language;
}

export interface Prototype {
  /** The C type of the result. Null for an entry point that C does not have. */
  readonly result: string | null;
  readonly parameters: readonly Parameter[];
}

type Declared = Parameter | readonly Parameter[];

export function returning(result: string | null, ...parameters: Declared[]): Prototype {
  return { result, parameters: parameters.flat() };
}

export const status = (...parameters: Declared[]) => returning('cl_int', ...parameters);
export const creating = (result: string, ...parameters: Declared[]) =>
  returning(result, ...parameters, out(integer('cl_int', 'errcode_ret')));

export const orNull = (parameter: Parameter): Parameter => ({ ...parameter, nullable: true });
export const cOnly = (parameter: Parameter): Parameter => ({ ...parameter, only: 'c' });
export const jsOnly = (parameter: Parameter): Parameter => ({ ...parameter, only: 'js' });

export const integer = (type: string, name: string): Parameter => ({ name, kind: 'integer', type });
export const uint = (name: string) => integer('cl_uint', name);
export const size = (name: string) => integer('size_t', name);
export const sizes = (...names: string[]) => names.map(size);
export const bool = (name: string) => integer('cl_bool', name);
export const enumerant = (type: string, name: string): Parameter => ({
  ...integer(type, name),
  constants: 'enumerant',
});
export const flags = (type: string, name: string, constants?: Constants): Parameter => ({
  ...integer(type, name),
  nullable: true,
  constants,
});

export const handle = (type: string, name: string): Parameter => ({ name, kind: 'handle', type });
export const string = (name: string): Parameter => ({ name, kind: 'string', type: 'char' });
export const bytes = (name: string): Parameter => ({ name, kind: 'bytes', type: 'void' });
export const pointer = (name: string): Parameter => ({ name, kind: 'pointer', type: 'void' });
export const struct = (type: string, name: string): Parameter => ({ name, kind: 'struct', type, length: 1 });

/** Origins and regions. */
export const triples = (...names: string[]) => names.map((name): Parameter => ({ ...size(name), length: 3 }));

export const requiredProperties = (type: string): Parameter => ({
  ...enumerant(type, 'properties'),
  length: 'terminated',
});
export const properties = (type: string) => orNull(requiredProperties(type));

/** A list whose length another parameter gives. */
export const list = (item: Parameter, parameter: string): Parameter => ({ ...item, length: { parameter } });

export const array = (item: Parameter): Parameter => ({ ...item, length: 'own' });

/** A list, after the count that C wants with it. */
export const counted = (count: string, item: Parameter) => [cOnly(uint(count)), list(item, count)];

/** Bytes, and then the size that C wants with them. */
export const sized = (name: string, sizeName: string) => [list(bytes(name), sizeName), cOnly(size(sizeName))];

/** A result that C takes through a pointer, and JavaScript returns if a flag in the same place asks for it. */
export const onRequest = (item: Parameter): Parameter => ({ length: 1, ...item, out: true, nullable: true });

/** A result that C takes through a pointer, and JavaScript returns. */
export const out = (item: Parameter) => cOnly(onRequest(item));

/** Room for a list of results, the list, and the number of results that there are. */
export const outList = (room: string, item: Parameter, count: string) => [
  cOnly(uint(room)),
  out(list(item, room)),
  out(uint(count)),
];

export const callback = (name: string): Parameter => ({ name, kind: 'callback', type: 'void' });
export const userData: Parameter = { name: 'user_data', kind: 'userData', type: 'void', nullable: true };
export const notify = [callback('pfn_notify'), userData];
export const optionalNotify = notify.map(orNull);

/** The `{ signal }` of a promise form. */
export const waitOptions = jsOnly(struct('WaitOptions', 'wait_options'));

export const infoValue = [
  cOnly(size('param_value_size')),
  out(list(bytes('param_value'), 'param_value_size')),
  out(size('param_value_size_ret')),
];

/** A `clGet*Info` function, whose `param_name` has this type. */
export const query = (type: string, ...subject: Parameter[]) =>
  status(subject, enumerant(type, 'param_name'), infoValue);

export const platform = handle('cl_platform_id', 'platform');
export const device = handle('cl_device_id', 'device');
export const context = handle('cl_context', 'context');
export const queue = handle('cl_command_queue', 'command_queue');
export const program = handle('cl_program', 'program');
export const kernel = handle('cl_kernel', 'kernel');
export const event = handle('cl_event', 'event');
export const memory = (name: string) => handle('cl_mem', name);
