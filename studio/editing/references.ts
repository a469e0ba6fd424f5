/** Finds every place where a document names a component, its state or a parameter. */
import { isObject } from "../../src/document/json.ts";
import { patterns } from "../../src/document/schemas/names.ts";
import type { ComponentSpec, OsdlDocument } from "../../src/document/types.ts";
import { replaceNames } from "../../src/expression/parse.ts";
import { type Catalogue, paramsForm } from "./catalogue.ts";
import { mapAt, renameKeyAt, setAt } from "./data.ts";
import { branchFor, type Form, keyFormOf, memberFormOf, standardForm } from "./form.ts";

/** What to write in place of each kind of reference. */
interface Replacements {
  /** A state path or a port. */
  path?(path: string): string;
  /** A parameter, or a name without a dot in an expression. */
  parameter?(name: string): string;
  /** An `identifier` in a component's params, which is how one component names another. */
  component?(name: string): string;
}

export function replaceReferences(document: OsdlDocument, to: Replacements, catalogue: Catalogue): OsdlDocument {
  const outsideParams = { ...to, component: undefined };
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
    return mapAt(value, [], (item, index) => replaceIn(item, form && memberFormOf(form, index), to));
  if (!isObject(value)) return value;
  const inside = form?.kind === "statechart" ? { ...to, component: undefined } : to;
  return Object.keys(value).reduce((object, key) => {
    const changed = setAt(object, [key], replaceIn(value[key], form && memberFormOf(form, key), inside));
    const newKey = form ? replaceText(key, keyFormOf(form), inside) : key;
    return newKey === key ? changed : renameKeyAt(changed, [], key, newKey);
  }, value);
}

const PATH_PATTERNS = [patterns.statePath, patterns.portRef, patterns.nameOrPath];

function replaceText(text: string, form: Form, to: Replacements): string {
  if (form.kind === "expressionString") {
    return replaceNames(text, (name) => (name.includes(".") ? to.path : to.parameter)?.(name) ?? name);
  }
  if (readsState(form) && text.includes(".")) return to.path?.(text) ?? text;
  return namesComponent(form) ? (to.component?.(text) ?? text) : text;
}

export function readsState({ kind, pattern = "" }: Form): boolean {
  return kind === "expressionString" || PATH_PATTERNS.includes(pattern);
}

export function namesComponent(form: Form): boolean {
  return form.kind === "identifier";
}
