import { closed } from "../../../document/schema.ts";
import { defineComponent } from "../../../prepare/library.ts";
import { entrance, exit } from "../../common/ports.ts";
import { assignmentsParam, attributesAssigned, prepareAssignments } from "../entities/assignments.ts";
import { ONWARD, prepareStep, stepMarks, stepState } from "./step.ts";

export const assign = defineComponent(
  {
    name: "assign",
    label: "Assign",
    category: "Flow",
    description: "Sets attributes of each entity that passes, and updates variables.",
    ports: [entrance, exit],
    params: closed({
      set: assignmentsParam(
        "New values, assigned in the order written. A bare name is an attribute; a path such as `stock.value` is a variable.",
      ),
    }),
    state: [...stepState],
    emits: [],
    metadata: { osdl: { shape: "step", starterParams: { set: { kind: 1 } }, ...stepMarks } },
  },
  {
    attributes: ({ set }) => attributesAssigned(set),
    prepare({ set }, setup) {
      const createAssigner = prepareAssignments(set, "set", setup);
      return prepareStep(setup, (context) => {
        const assignTo = createAssigner(context);
        return (entity) => {
          assignTo(entity);
          return ONWARD;
        };
      });
    },
  },
);
