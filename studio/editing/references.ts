/** Finds every place where a document names a component, its state or a parameter. */
import { isObject } from "../../src/document/json.ts";
import { patterns } from "../../src/document/schemas/names.ts";
import type { ComponentSpec, OsdlDocument } from "../../src/document/types.ts";
import { replaceNames } from "../../src/expression/parse.ts";
import { type Catalogue, paramsForm } from "./catalogue.ts";
import { mapAt, setAt } from "./data.ts";
import { branchFor, type Form, memberOf, standardForm } from "./form.ts";

/** What to write in place of each kind of reference. */
export interface Replacements {
  /** A state path or a port. */
  path?(path: string): string;
  /** A parameter, or a name without a dot in an expression. */
  parameter?(name: string): string;
  /** A name in a component's params that may be the id of a shared component, such as a pool. */
  shared?(name: string): string;
}

export function replaceReferences(document: OsdlDocument, to: Replacements, catalogue: Catalogue): OsdlDocument {
  const outsideParams = { ...to, shared: undefined };
  let changed = mapAt(document, ["model", "components"], (component: ComponentSpec) => {
    const form = paramsForm(component.type, catalogue);
    return setAt(component, ["params"], replaceIn(component.params, form, to));
  });
  changed = mapAt(changed, ["model", "connections"], (spec) =>
    replaceIn(spec, standardForm("connection"), outsideParams),
  );
  return mapAt(changed, ["experiments"], (spec) => replaceIn(spec, standardForm("experiment"), outsideParams));
}

/** Without a form, as for a type whose library is missing, only `{ expr }` and `{ param }` can be recognised. */
function replaceIn(value: unknown, declared: Form | undefined, to: Replacements): unknown {
  const branch = declared && !declared.properties && branchFor(declared, value);
  if (branch) return replaceIn(value, branch, to);
  const form = declared ?? branchFor(standardForm("scalarValue"), value);
  if (typeof value === "string") return form ? replaceText(value, form, to) : value;
  if (form?.kind === "paramRef" && isObject(value) && typeof value.param === "string") {
    return setAt(value, ["param"], to.parameter?.(value.param) ?? value.param);
  }
  if (Array.isArray(value))
    return mapAt(value, [], (item, index) => replaceIn(item, form && memberOf(form, index), to));
  if (!isObject(value)) return value;
  const inside = form?.kind === "statechart" ? { ...to, shared: undefined } : to;
  return Object.keys(value).reduce(
    (object, key) => setAt(object, [key], replaceIn(value[key], form && memberOf(form, key), inside)),
    value,
  );
}

const PATH_PATTERNS = [patterns.statePath, patterns.portRef, patterns.nameOrPath];

function replaceText(text: string, form: Form, to: Replacements): string {
  if (form.kind === "expressionString") {
    return replaceNames(text, (name) => (name.includes(".") ? to.path : to.parameter)?.(name) ?? name);
  }
  if (PATH_PATTERNS.includes(form.pattern ?? "") && text.includes(".")) return to.path?.(text) ?? text;
  return mayNameComponent(form) ? (to.shared?.(text) ?? text) : text;
}

export function mayNameComponent(form: Form): boolean {
  return form.kind === "identifier";
}
