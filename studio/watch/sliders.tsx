import type { ReactNode } from "react";
import { useStore } from "zustand";
import type { ParameterSpec, Scalar } from "../../src/document/types.ts";
import { exponentOf } from "../../src/render/numbers.ts";
import { getAt, mapAt } from "../editing/data.ts";
import { Refusal } from "../editing/names.ts";
import { valuesTried } from "../editing/parameters.ts";
import { numberIn } from "../editing/values.ts";
import { Row } from "../forms/row.tsx";
import { TextBox } from "../forms/text-box.tsx";
import { Button, Choice, FirstFew, Section } from "../shell/controls.tsx";
import { documentOf, edit, useStudio } from "../state/store.ts";
import type { Player } from "./player.ts";

export function Sliders({ player }: { player: Player }): ReactNode {
  const specs = useStudio((state) => documentOf(state).model.parameters);
  const parameters = useStore(player.store, (state) => state.parameters);
  const replication = useStore(player.store, (state) => state.replication);
  const moved = (name: string): Scalar | undefined => getAt(parameters, [name]) as Scalar | undefined;
  const keep = (): void => {
    edit((document) =>
      mapAt(document, ["model", "parameters"], (spec: ParameterSpec) =>
        moved(spec.name) === undefined ? spec : { ...spec, default: moved(spec.name) },
      ),
    );
  };
  const action = (
    <Button
      quiet
      title={`This is replication ${replication}.`}
      onClick={() => player.rerun({ replication: replication + 1 })}
    >
      Next replication
    </Button>
  );
  return (
    <Section title="Parameters" action={action}>
      <div className="sliders scrolling">
        <FirstFew of={specs ?? []}>
          {(spec) => {
            const usual = valuesTried(player.spec, spec.name)[0] ?? spec.default ?? 0;
            const change = (value: Scalar): void => player.rerun({ parameters: { ...parameters, [spec.name]: value } });
            return (
              <Slider key={spec.name} spec={spec} usual={usual} value={moved(spec.name) ?? usual} onChange={change} />
            );
          }}
        </FirstFew>
        {!specs?.length && <p className="hint">Make a number a parameter under Model, and it gets a slider here.</p>}
      </div>
      {Object.keys(parameters).length > 0 && (
        <div className="across">
          <Button onClick={() => player.rerun({ parameters: {} })}>Reset</Button>
          <Button onClick={keep}>Keep as defaults</Button>
        </div>
      )}
    </Section>
  );
}

/** The parameter's own range, or else one around its usual value that stays on that side of 0. */
function rangeOf({ type, min, max }: ParameterSpec, usual: number): { min: number; max: number; step: number } {
  const size = Math.abs(usual) || 1;
  const most = max ?? (usual < 0 ? 0 : Math.max(3 * size, type === "integer" ? 10 : 0));
  const span = most - (min ?? Math.min(3 * usual, 0));
  const fine = Number(`1e${exponentOf(span / 50 || 1)}`);
  const step = type === "integer" ? Math.max(fine, 1) : fine;
  return { min: min ?? (usual > 0 ? step : 3 * usual), max: most, step };
}

interface SliderProps {
  spec: ParameterSpec;
  usual: Scalar;
  value: Scalar;
  onChange(value: Scalar): void;
}

function Slider({ spec, usual, value, onChange }: SliderProps): ReactNode {
  const { name, label = name, description, unit, type } = spec;
  const choices = type === "boolean" ? [true, false] : spec.choices;
  const read = (text: string): Scalar => {
    const typed = type === "string" ? text : numberIn(text);
    if (typed === undefined) throw new Refusal("Write a number.");
    return typed;
  };
  return (
    <div className="beside">
      <Row label={label} hint={[description, unit && `(${unit})`].filter(Boolean).join(" ")} isCompact>
        {(id) =>
          choices ? (
            <Choice
              id={id}
              value={String(value)}
              options={choices.map(String)}
              onChange={(text) => onChange(choices[choices.map(String).indexOf(text)])}
            />
          ) : (
            <>
              {typeof usual === "number" && (
                <input
                  type="range"
                  id={id}
                  {...rangeOf(spec, usual)}
                  value={Number(value)}
                  onChange={({ target }) => onChange(Number(target.value))}
                />
              )}
              <TextBox
                aria-label={`Value of ${label}`}
                value={String(value)}
                onChange={(text) => onChange(read(text))}
              />
            </>
          )
        }
      </Row>
    </div>
  );
}
