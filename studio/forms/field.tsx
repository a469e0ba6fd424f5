/** A form for any value, generated from its schema. */
import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isObject } from "../../src/document/json.ts";
import type { Path } from "../../src/document/problems.ts";
import { getAt, listAt, renameKeyAt, setAt } from "../editing/data.ts";
import {
  branchesOf,
  branchFor,
  demandsOn,
  type Form,
  keyFormOf,
  memberOf,
  standardForm,
  tagOf,
} from "../editing/form.ts";
import { freshName, inWords } from "../editing/names.ts";
import { namesComponent } from "../editing/references.ts";
import { reconciled, starterFor } from "../editing/starters.ts";
import { Choice, FirstFew, IconButton } from "../shell/controls.tsx";
import { documentOf, editAt, useStudio } from "../state/store.ts";
import {
  ChoiceField,
  ChoicesField,
  candidatesAt,
  JsonField,
  NumberField,
  NumbersField,
  StatechartField,
  SwitchField,
  TextField,
} from "./plain-fields.tsx";
import { type FieldProps, Hint, ProblemsAt, Row } from "./row.tsx";
import { NameBox } from "./text-box.tsx";
import { ScalarField, ValueField } from "./value-field.tsx";

/** An object with more properties shows only those in use, until asked. */
const MOST_UNFOLDED = 5;

export function Field(props: FieldProps): ReactNode {
  const { form } = props;
  const { kind, type } = form;
  if (kind === "scalarValue") return <ScalarField {...props} />;
  if (kind === "numericValue" || kind === "value" || kind === "distribution") {
    return <ValueField {...props} fields={(family) => <Properties {...props} form={family} isCompact />} />;
  }
  if (branchesOf(form).some((branch) => branch.kind === "numericValue")) {
    return <Field {...props} form={{ ...standardForm("value"), description: form.description }} />;
  }
  if (kind === "statechart") return <StatechartField {...props} />;
  if (form.enum) return <ChoiceField {...props} />;
  if (type === "number" || type === "integer") return <NumberField {...props} />;
  if (type === "string") return <TextField {...props} />;
  if (type === "boolean") return <SwitchField {...props} />;
  if (type === "array") {
    if (form.items?.enum) return <ChoicesField {...props} />;
    return form.items?.type === "number" ? <NumbersField {...props} /> : <ListField {...props} />;
  }
  if (form.properties) return <ObjectField {...props} />;
  if (isObject(form.additionalProperties)) return <DictionaryField {...props} />;
  const branches = branchesOf(form);
  const isScalar = branches.every(
    (branch) => ["number", "string", "boolean"].includes(String(branch.type)) && !branch.kind,
  );
  return isScalar ? <JsonField {...props} /> : <UnionField {...props} />;
}

/** The fields of the object at a place in the document: those named, or all. */
export function FieldsAt({
  form,
  path,
  keys,
  isCompact,
}: {
  form: Form;
  path: Path;
  keys?: readonly string[];
  isCompact?: boolean;
}): ReactNode {
  const value = useStudio((state) => getAt(documentOf(state), path));
  return (
    <Properties
      form={form}
      value={value}
      path={path}
      label=""
      keys={keys}
      isCompact={isCompact}
      onChange={(next) => editAt(path, next)}
    />
  );
}

function Properties({
  form,
  value,
  path,
  keys,
  isCompact,
  onChange,
}: FieldProps & { keys?: readonly string[] }): ReactNode {
  const { required, forbidden } = demandsOn(form, value);
  const present = isObject(value) ? Object.keys(value) : [];
  const applicable = Object.keys(form.properties ?? {}).filter((key) => !forbidden.has(key) || present.includes(key));
  const all = keys ?? [...new Set([...applicable, ...present])].filter((key) => key !== tagOf(form)?.[0]);
  const [everPresent] = useState(() => new Set<string>());
  const [isUnfolded, setUnfolded] = useState(false);
  for (const key of present) everPresent.add(key);
  const isFolded = !isUnfolded && !keys && all.length > MOST_UNFOLDED;
  const shown = isFolded ? all.filter((key) => required.has(key) || everPresent.has(key)) : all;
  return (
    <>
      {shown.map((key) => {
        const member = memberOf(form, key);
        return (
          <Field
            key={key}
            form={member}
            value={getAt(value, [key])}
            path={[...path, key]}
            label={member.title ?? inWords(key)}
            isRequired={required.has(key)}
            isCompact={isCompact}
            onChange={(next) => onChange(reconciled(form, value, setAt(value ?? {}, [key], next)))}
          />
        );
      })}
      {shown.length < all.length && (
        <button type="button" className="more" onClick={() => setUnfolded(true)}>
          <b>More settings</b>
          {all
            .filter((key) => !shown.includes(key))
            .map(inWords)
            .join(", ")}
        </button>
      )}
      {!keys && <ProblemsAt path={path} />}
    </>
  );
}

function Group({
  form,
  label,
  isCompact,
  action,
  children,
}: FieldProps & { action?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <fieldset className="group" aria-label={label}>
      <header title={form.description}>
        <span>{label}</span>
        {action}
      </header>
      {!isCompact && <Hint>{form.description}</Hint>}
      {children}
    </fieldset>
  );
}

function ObjectField(props: FieldProps): ReactNode {
  const { form, value, label, isRequired, onChange } = props;
  if (label === "") return <Properties {...props} />;
  const action =
    value === undefined ? (
      <IconButton icon={Plus} label={`Add ${label.toLowerCase()}`} onClick={() => onChange(starterFor(form))} />
    ) : (
      !isRequired && <IconButton icon={X} label={`Remove ${label.toLowerCase()}`} onClick={() => onChange(undefined)} />
    );
  return (
    <Group {...props} action={action}>
      {value !== undefined && (
        <div className="nested">
          <Properties {...props} />
        </div>
      )}
    </Group>
  );
}

/** One member of a list or a dictionary, with the button that removes it. */
function Entry({ name, onRemove, children }: { name: string; onRemove(): void; children: ReactNode }): ReactNode {
  return (
    <div className="entry">
      <div>{children}</div>
      <IconButton icon={X} label={`Remove ${name}`} onClick={onRemove} />
    </div>
  );
}

function ListField(props: FieldProps): ReactNode {
  const { form, value, path, label, isRequired, onChange } = props;
  const items = listAt(value, []);
  const change = (next: unknown[]): void => onChange(next.length > 0 || isRequired ? next : undefined);
  const fieldFor = (item: unknown, index: number): ReactNode => (
    <Field
      key={index}
      form={memberOf(form, index)}
      value={item}
      path={[...path, index]}
      label=""
      isRequired
      isCompact
      onChange={(next) => next !== undefined && change(items.with(index, next))}
    />
  );
  const isTuple = form.minItems !== undefined && form.minItems === form.maxItems;
  if (isTuple && label === "") return <div className="across">{items.map(fieldFor)}</div>;
  // A new point starts at the last, so that a table stays in order.
  const add = (): void => change([...items, items.findLast(Array.isArray) ?? starterFor(memberOf(form, items.length))]);
  return (
    <Group {...props} action={<IconButton icon={Plus} label={`Add to ${label.toLowerCase()}`} onClick={add} />}>
      <FirstFew of={items}>
        {(item, index) => (
          <Entry key={index} name={`item ${index + 1}`} onRemove={() => change(items.toSpliced(index, 1))}>
            {fieldFor(item, index)}
          </Entry>
        )}
      </FirstFew>
      <ProblemsAt path={path} />
    </Group>
  );
}

function DictionaryField(props: FieldProps): ReactNode {
  const { form, value, path, label, isRequired, onChange } = props;
  const entries = isObject(value) ? value : {};
  const keys = Object.keys(entries);
  const change = (next: object): void => onChange(Object.keys(next).length > 0 || isRequired ? next : undefined);
  const rekey = (from: string, to: string): void => change(renameKeyAt(entries, [], from, freshName(to, keys)));
  const known = namesComponent(keyFormOf(form)) ? candidatesAt(path) : [];
  const fresh = known.find((name) => !keys.includes(name)) ?? freshName("name", keys);
  const add = (): void => change(setAt(entries, [fresh], starterFor(memberOf(form, fresh))));
  return (
    <Group {...props} action={<IconButton icon={Plus} label={`Add to ${label.toLowerCase()}`} onClick={add} />}>
      {keys.map((key, index) => (
        <Entry key={index} name={key} onRemove={() => change(setAt(entries, [key], undefined))}>
          {known.length > 0 ? (
            <Choice aria-label="Name" value={key} options={known} onChange={(name) => rekey(key, name)} />
          ) : (
            <NameBox aria-label="Name" value={key} onChange={(name) => rekey(key, name)} />
          )}
          <Field
            form={memberOf(form, key)}
            value={entries[key]}
            path={[...path, key]}
            label="Value"
            isRequired
            isCompact
            onChange={(next) => next !== undefined && change(setAt(entries, [key], next))}
          />
        </Entry>
      ))}
      <ProblemsAt path={path} />
    </Group>
  );
}

function nameOf(branch: Form): string {
  const name = branch.title ?? tagOf(branch)?.[1] ?? branch.const ?? branch.kind ?? branch.required?.[0] ?? branch.type;
  return inWords(String(name));
}

function UnionField(props: FieldProps): ReactNode {
  const { form, value, path, label, isRequired, isCompact, onChange } = props;
  const branches = branchesOf(form);
  const branch = value === undefined ? undefined : branchFor(form, value);
  const choose = (name: string): void => {
    const chosen = branches.find((other) => nameOf(other) === name);
    onChange(chosen && (chosen.type === "boolean" || starterFor(chosen)));
  };
  return (
    <>
      <Row label={label} hint={form.description} isCompact={isCompact} path={branch ? undefined : path}>
        {(id) => (
          <Choice
            id={id}
            aria-label={label || "Kind"}
            value={branch ? nameOf(branch) : ""}
            options={[...(isRequired ? [] : [["", "None"] as const]), ...branches.map(nameOf)]}
            onChange={choose}
          />
        )}
      </Row>
      {branch && branch.const === undefined && (
        <Field
          {...props}
          form={branch}
          label={branch.type === "boolean" ? label : ""}
          isRequired
          onChange={(next) => next !== undefined && onChange(next)}
        />
      )}
    </>
  );
}
