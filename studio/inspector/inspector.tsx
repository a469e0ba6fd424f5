import type { ReactNode } from "react";
import { countOf } from "../../src/render/numbers.ts";
import type { ChartPlace } from "../editing/statechart.ts";
import { Hint } from "../forms/row.tsx";
import { Guard } from "../shell/guard.tsx";
import { documentOf, useStudio } from "../state/store.ts";
import { ChartInspector } from "./chart.tsx";
import { ComponentInspector } from "./component.tsx";
import { ConnectionInspector } from "./connection.tsx";
import { Heading } from "./heading.tsx";
import { ModelInspector } from "./model.tsx";

/** The forms for whatever is selected. */
export function Inspector({ chart }: { chart?: ChartPlace }): ReactNode {
  const model = useStudio((state) => documentOf(state).model);
  const selection = useStudio((state) => state.selection);
  const { shapes, line = -1 } = selection;
  const index = model.components.findIndex(({ id }) => id === shapes[0]);

  let content = <ModelInspector model={model} />;
  if (shapes.length > 1) {
    content = (
      <>
        <Heading title={countOf(shapes.length, chart ? "state" : "component")} canDelete />
        <Hint>Drag one to move them all.</Hint>
      </>
    );
  } else if (chart) content = <ChartInspector place={chart} selection={selection} />;
  else if (index >= 0)
    content = <ComponentInspector key={`${index} ${model.components[index].type}`} model={model} index={index} />;
  else if (model.connections?.[line]) content = <ConnectionInspector key={line} model={model} index={line} />;
  return (
    <aside className="inspector panel scrolling" aria-label="Settings">
      <Guard>{content}</Guard>
    </aside>
  );
}
