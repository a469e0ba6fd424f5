export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A property that a program has set to undefined is absent, as it would be in JSON. */
export function has(object: JsonObject, key: string): boolean {
  return object[key] !== undefined && Object.hasOwn(object, key);
}

/** The objects in what should be an array of them, each with its index. Anything else has been reported already. */
export function* objectsIn<Item>(list: readonly Item[] | undefined): Generator<[index: number, item: Item]> {
  if (!Array.isArray(list)) return;
  for (let index = 0; index < list.length; index++) if (isObject(list[index])) yield [index, list[index]];
}

/** The steps of a JSON pointer. */
export function stepsOf(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function valueAt(root: unknown, steps: readonly string[]): unknown {
  let value = root;
  for (const step of steps) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, step)) return undefined;
    value = (value as JsonObject)[step];
  }
  return value;
}
