import type { ReactNode } from "react";
import type { ConnectionSpec, ModelSpec } from "../../src/document/types.ts";
import { portsOf } from "../editing/catalogue.ts";
import { straighten } from "../editing/components.ts";
import { standardForm } from "../editing/form.ts";
import { inWords, ownerOf } from "../editing/names.ts";
import { FieldsAt } from "../forms/field.tsx";
import { ProblemsAt, Row } from "../forms/row.tsx";
import { Button, Choice } from "../shell/controls.tsx";
import { catalogue } from "../state/libraries.ts";
import { documentOf, edit, editAt, useStudio } from "../state/store.ts";
import { Heading } from "./heading.tsx";

export function ConnectionInspector({ model, index }: { model: ModelSpec; index: number }): ReactNode {
  const connection = model.connections?.[index] as ConnectionSpec;
  const path = ["model", "connections", index];
  const isBent = useStudio((state) =>
    documentOf(state).views?.some(({ routes }) => routes?.some(({ ref }) => ref === connection.id)),
  );
  return (
    <>
      <Heading title="Connection" canDelete />
      <ProblemsAt path={path} />
      {(["from", "to"] as const).map((end) => {
        const owner = ownerOf(connection[end]);
        const type = model.components.find(({ id }) => id === owner)?.type ?? "";
        const ports = new Map(
          portsOf(type, end === "from" ? "out" : "in", catalogue).map((port) => [`${owner}.${port.id}`, port]),
        );
        return (
          <Row key={end} label={inWords(end)} hint={ports.get(connection[end])?.description} path={[...path, end]}>
            {(id) => (
              <Choice
                id={id}
                value={connection[end]}
                options={[...ports.keys()]}
                onChange={(port) => editAt([...path, end], port)}
              />
            )}
          </Row>
        );
      })}
      <FieldsAt
        form={standardForm("connection")}
        path={path}
        keys={connection.params ? ["label", "params"] : ["label"]}
      />
      {isBent && <Button onClick={() => edit((document) => straighten(document, [connection.id]))}>Straighten</Button>}
    </>
  );
}
