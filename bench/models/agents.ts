/** One population, `people`, with the final count of one of its states as the output `result`. */
export function agents(params: object, duration: number, counted: string): object {
  return {
    osdl: "0.1",
    model: { name: "agents", components: [{ id: "people", type: "abm.population", params }] },
    experiments: [
      {
        name: "bench",
        duration,
        seed: 1,
        outputs: [{ as: "result", path: `people.inState.${counted}`, records: [{ type: "final" }] }],
      },
    ],
  };
}

export function states(...ids: string[]): { id: string }[] {
  return ids.map((id) => ({ id }));
}
