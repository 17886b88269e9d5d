// Why tests of the peers fail. A failure needs both the title and the detail of an entry; any other is a fault here.
// `atMost` keeps a wide pattern from covering a new fault: it is how many such tests each suite has.

const knownFailures = [
  {
    explanation: 'pass less host memory than the call uses, which the specification leaves undefined',
    title: /#enqueue\w+ /,
    detail: /(host|color) holds \d+ bytes, but \d+ are needed/,
    atMost: { 'node-opencl suite': 16, '@node-3d/opencl suite': 21 },
  },
  {
    explanation:
      'expect an error for retaining or releasing a root device, which the specification lets succeed',
    title: /#(retain|release)Device\(\) .*if device is not a subdevice/,
    detail: /to throw an error|Missing expected exception/,
  },
  {
    explanation: 'expect an error from a query that the specification answers with NULL',
    title: /#getMemObjectInfo throws cl.INVALID_MEM_OBJECT|#getImageInfo returns cl.IMAGE_BUFFER/,
    detail: /Missing expected exception/,
  },
  {
    explanation: 'expect a deprecated function to be absent, which OpenCL 3.0 still has',
    title: /should be undefined as function does not exist/,
    detail: /to equal undefined/,
  },
  {
    explanation: 'need pipes, which this device lacks',
    title: /^Pipes /,
    detail: /Invalid operation/,
  },
  {
    explanation: 'need shared virtual memory, which this device lacks',
    title: /^SVM /,
    // A helper of the suite swallows the refusal, so one test only times out.
    detail: /supports shared virtual memory|Invalid operation|Timeout/,
    onlyBeside: /supports shared virtual memory/,
  },
  {
    explanation: 'need a GPU, which this device is not',
    title: /with the host GPU type|^(saxpy|vector_add_mapped)\.js$/,
    detail: /Device not found/,
    appliesTo: (device) => !device.isGpu,
  },
];

/** Gives each of a suite's failures its `explanation`, where there is one. */
export function explain(failures, suite, device) {
  const explanations = new Map();
  for (const { explanation, title, detail, onlyBeside = detail, atMost, appliesTo } of knownFailures) {
    if (appliesTo?.(device) === false || !failures.some((each) => onlyBeside.test(each.detail))) continue;
    const matching = failures.filter((each) => title.test(each.title) && detail.test(each.detail));
    if (atMost && matching.length > (atMost[suite] ?? 0)) continue;
    for (const failure of matching) explanations.set(failure, explanation);
  }
  return failures.map((failure) => ({ ...failure, explanation: explanations.get(failure) }));
}
