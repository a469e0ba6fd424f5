import type { ComponentContext } from "../../../kernel/context.ts";
import { defineComponent } from "../../../prepare/library.ts";
import { entrance, exit } from "../../common/ports.ts";
import { Batches } from "./batch.ts";
import { type Action, ONWARD, prepareStep, REPLACED, stepMarks, stepState } from "./step.ts";

export const unbatch = defineComponent(
  {
    name: "unbatch",
    label: "Unbatch",
    category: "Flow",
    description:
      "Removes each batch and sends its members on, in the order they were gathered. Any other entity passes through.",
    ports: [entrance, exit],
    state: [...stepState],
    emits: [{ event: "entity.disposed", description: "For each batch." }],
    metadata: { osdl: { shape: "step", ...stepMarks } },
  },
  { prepare: (_params, setup) => prepareStep(setup, unbatching) },
);

function unbatching(context: ComponentContext): Action {
  const batches = context.kernel.shared(Batches);
  const out = context.output("out");
  return (entity, outbox) => {
    const members = batches.open(entity);
    if (!members) return ONWARD;
    context.disposeEntity(entity);
    for (const member of members) {
      context.entities.handOver(member, context.index);
      outbox.send(out, member);
    }
    return REPLACED;
  };
}
