/** The clock counts other processes' turns, and CPU time counts V8's helper threads, so the lesser is the truer. */
export function timed<Result>(action: () => Result): [Result, seconds: number] {
  const cpuBefore = process.cpuUsage();
  const clockBefore = performance.now();
  const result = action();
  const clock = (performance.now() - clockBefore) / 1e3;
  const { user, system } = process.cpuUsage(cpuBefore);
  return [result, Math.min(clock, (user + system) / 1e6)];
}
