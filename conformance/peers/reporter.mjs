// A node:test reporter that prints one line of JSON for each test, under its full title.

function explain(error) {
  const cause = error.cause ?? error;
  const reason = cause.reason ?? cause.actual?.reason;
  return reason ? `${cause.message}: ${reason}` : cause.message;
}

export default async function* report(events) {
  const titles = [];
  for await (const { type, data } of events) {
    if (type === 'test:start') titles[data.nesting] = data.name;
    if (type !== 'test:pass' && type !== 'test:fail') continue;

    const { error } = data.details;
    const isSummary = data.details.type === 'suite' && (!error || error.failureType === 'subtestsFailed');
    if (isSummary) continue;
    const title = titles.slice(0, data.nesting + 1).join(' ');
    const result = error
      ? { title, outcome: 'failed', detail: explain(error) }
      : { title, outcome: data.skip ? 'skipped' : 'passed' };
    yield `\nresult ${JSON.stringify(result)}\n`;
  }
}
