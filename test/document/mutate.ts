import fc from "fast-check";

const oddValues = [
  ...[null, true, false, 0, 1, -1, 0.5, 2, 1e300, "", "x", "3", "a.b", "a.b.c", "two words", "9lives", "0.1"],
  ...["__proto__", "constructor", "core.composite", [], [1], [1, 2], ["mean"], [{}], [null], {}],
  ...[{ param: "p" }, { expr: "1" }, { dist: "constant", value: 1 }, { type: "final" }, { toString: 1, valueOf: 1 }],
];

export function partsOf(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...partsOf(value[key])]);
}

/** Every property name, constant and choice that some schemas mention: the stuff of near misses. */
export function wordsIn(schemas) {
  const words = partsOf(schemas).flatMap(([owner, key]) => {
    if (key === "properties") return Object.keys(owner[key]);
    return key === "enum" || key === "const" ? owner[key] : [];
  });
  return [...new Set(words.filter((word) => typeof word === "string"))];
}

/** One of the originals, with up to three parts removed, replaced, renamed, added or repeated. */
export function mutationsOf(originals, words) {
  const edit = fc.record({
    action: fc.constantFrom("remove", "replace", "replace", "rename", "add", "repeat", "graft"),
    place: fc.noBias(fc.nat()),
    donor: fc.noBias(fc.nat()),
    word: fc.noBias(fc.constantFrom(...words, "__proto__", "constructor", "extra")),
    value: fc.noBias(fc.oneof(fc.constantFrom(...oddValues), fc.constantFrom(...oddValues, ...words))),
  });
  const edits = fc.oneof(fc.tuple(edit), fc.array(edit, { minLength: 1, maxLength: 3 }));
  return fc.tuple(fc.noBias(fc.constantFrom(...originals)), edits).map(([original, chosen]) => {
    const copy = JSON.parse(JSON.stringify(original));
    for (const { action, place, donor, word, value } of chosen) {
      const parts = partsOf(copy);
      if (parts.length === 0) break;
      const [owner, key] = parts[place % parts.length];
      const [donorOwner, donorKey] = parts[donor % parts.length];
      const old = owner[key];
      const isList = Array.isArray(owner);
      const put = (at, part) =>
        Object.defineProperty(owner, at, {
          value: structuredClone(part),
          enumerable: true,
          writable: true,
          configurable: true,
        });
      if (action === "remove" || action === "rename") isList ? owner.splice(Number(key), 1) : delete owner[key];
      if (action === "replace") put(key, value);
      if (action === "graft") put(key, donorOwner[donorKey]);
      if (action === "add") put(isList ? owner.length : word, value);
      if (action === "rename" || action === "repeat") put(isList ? owner.length : word, old);
    }
    return copy;
  });
}
