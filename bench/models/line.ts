interface Component {
  readonly id: string;
  readonly type: string;
  readonly params?: object;
}

/**
 * A document in which a source feeds each component in turn, and the last feeds a sink. It records a summary of the
 * path `summarised`, and the final `done.count`.
 */
export function line(source: object, steps: Component[], summarised: string, duration: number): object {
  const components = [
    { id: "arrivals", type: "des.source", params: source },
    ...steps,
    { id: "done", type: "des.sink" },
  ];
  const connections = components
    .slice(1)
    .map(({ id }, place) => ({ from: `${components[place].id}.out`, to: `${id}.in` }));
  const outputs = [
    { path: summarised, records: [{ type: "summary" }] },
    { path: "done.count", records: [{ type: "final" }] },
  ];
  return {
    osdl: "0.1",
    model: { name: "line", components, connections },
    experiments: [{ name: "timed", duration, seed: 1, outputs }],
  };
}

export function exponential(rate: number): object {
  return { dist: "exponential", rate };
}
