// Reads piglit's `.cl` and `.program_test` files. Anything unknown in them is an error, never ignored.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { encode, parseReal, parseType } from './values.mjs';

const text = (value) => value;
const words = (value) => value.split(/\s+/);
const sizes = (value) => (/^null$/i.test(value) ? null : words(value).map(Number));

function flag(value) {
  if (!/^(true|false|0|1)$/i.test(value)) throw new Error(`"${value}" is not a boolean`);
  return /^(true|1)$/i.test(value);
}

const LAUNCH_KEYS = {
  name: text,
  kernel_name: text,
  dimensions: Number,
  global_size: sizes,
  local_size: sizes,
  global_offset: sizes,
  expect_test_fail: flag,
};

const CONFIG_KEYS = {
  ...LAUNCH_KEYS,
  clc_version_min: Number,
  clc_version_max: Number,
  require_device_extensions: words,
  require_platform_extensions: words,
  device_regex: text,
  platform_regex: text,
  need_image_support: flag,
  build_options: text,
  expect_build_fail: flag,
  program_source_file: text,
};

const DEFAULTS = {
  dimensions: 1,
  global_size: [1, 1, 1],
  local_size: [1, 1, 1],
  global_offset: null,
  expect_test_fail: false,
  clc_version_min: 10,
  clc_version_max: Number.POSITIVE_INFINITY,
  require_device_extensions: [],
  require_platform_extensions: [],
  build_options: '',
};

/** Removes `key` and its value from the list, and gives the value. */
function takeField(list, key) {
  const at = list.findIndex((word) => word.toLowerCase() === key);
  if (at < 0) throw new Error(`${key} is missing`);
  return list.splice(at, 2)[1];
}

function takeTolerance(list) {
  const at = list.findIndex((word) => /^tolerance$/i.test(word));
  const [, amount = '0', unit = ''] = at < 0 ? [] : list.splice(at);
  return { amount: parseReal(amount), inUlps: /^ulp$/i.test(unit) };
}

/** Bytes, or null for `NULL`. */
function parseData(type, length, list) {
  const keyword = list[0].toLowerCase();
  if (keyword === 'null') return null;
  if (keyword === 'random')
    return Uint8Array.from({ length: length * type.size }, (_, at) => (at + 1) ** 2 % 251);
  if (keyword === 'repeat') return encode(type, length, list.slice(1));
  if (list.length !== length * type.lanes)
    throw new Error(`${list.length} values for ${length} elements of ${type.name}`);
  return encode(type, length, list);
}

const ARGUMENT_KINDS = {
  buffer([declaration, ...list]) {
    const [typeName, length] = declaration.split(/[[\]]/);
    const type = parseType(typeName);
    const tolerance = takeTolerance(list);
    return { type, tolerance, size: length * type.size, data: parseData(type, Number(length), list) };
  },
  image([typeName, ...list]) {
    const type = parseType(typeName);
    const tolerance = takeTolerance(list);
    const field = (key) => takeField(list, `image_${key}`).toUpperCase();
    if (field('type') !== '2D') throw new Error('only 2D images are known');
    const [width, height] = [Number(field('width')), Number(field('height'))];
    const format = { order: field('channel_order'), dataType: field('channel_data_type') };
    const data = parseData(type, width * height, list);
    return { type, tolerance, size: width * height * type.size, data, width, height, ...format };
  },
  sampler: (list) => ({
    normalized: flag(takeField(list, 'normalized_coords')),
    addressing: takeField(list, 'addressing_mode').toUpperCase(),
    filter: takeField(list, 'filter_mode').toUpperCase(),
  }),
};

function parseArgument(value) {
  const [index, kindOrType, ...list] = words(value);
  const kind = kindOrType.toLowerCase();
  if (Object.hasOwn(ARGUMENT_KINDS, kind))
    return { index: Number(index), kind, ...ARGUMENT_KINDS[kind](list) };
  const type = parseType(kindOrType);
  return { index: Number(index), kind: 'value', type, data: parseData(type, 1, list) };
}

function parseConfiguration(configuration) {
  const config = { ...DEFAULTS };
  const tests = [];
  const lines = configuration
    .replace(/#.*/g, '')
    .replace(/\\[ \t]*\r?\n/g, ' ')
    .split('\n');
  for (const line of lines.map((each) => each.trim())) {
    if (line === '' || line === '[config]') continue;
    if (line === '[test]') {
      tests.push({ ...config, name: `test ${tests.length + 1}`, arg_in: [], arg_out: [] });
      continue;
    }
    const [, key, value] = /^(\w+)\s*:\s*(.*)$/.exec(line) ?? [];
    const test = tests.at(-1);
    const parsers = test ? LAUNCH_KEYS : CONFIG_KEYS;
    if (test && (key === 'arg_in' || key === 'arg_out')) test[key].push(parseArgument(value));
    else if (Object.hasOwn(parsers, key)) (test ?? config)[key] = parsers[key](value);
    else throw new Error(`cannot read the line "${line}"`);
  }
  return { config, tests };
}

export function readTestFile(path) {
  const contents = readFileSync(path, 'utf8');
  const isSource = path.endsWith('.cl');
  const { config, tests } = parseConfiguration(
    isSource ? (/\/\*!(.*?)!\*\//s.exec(contents)?.[1] ?? '') : contents,
  );
  const source = isSource ? contents : readFileSync(join(dirname(path), config.program_source_file), 'utf8');
  return { config, tests, source };
}
