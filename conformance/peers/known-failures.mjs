// Why tests of the peers fail. A failure needs both the title and the detail of an entry; any other is a fault here.

const knownFailures = [
  {
    explanation: 'pass less host memory than the call uses, which the specification leaves undefined',
    title: /#enqueue\w+ /,
    detail: /(host|color) holds \d+ bytes, but \d+ are needed/,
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
  },
];

export function explanationOf(failure, failures) {
  const matches = ({ title, detail, onlyBeside = detail }) =>
    title.test(failure.title) &&
    detail.test(failure.detail) &&
    failures.some((other) => onlyBeside.test(other.detail));
  return knownFailures.find(matches)?.explanation;
}
