/** The entity ports that most components have. */
export const entrance = { id: "in", direction: "in", multiple: true, description: "Where entities enter." } as const;
export const exit = { id: "out", direction: "out", description: "Where entities leave." } as const;
