/** The limits that a document is held to before it is built in memory, whether from text or from an object. */
import { type Limits, raise } from "../limits.ts";
import type { Path } from "../problems.ts";
import { counted } from "../wording.ts";
import type { Fault } from "./syntax.ts";

/** `{},` takes three bytes of text but 64 of memory. Only a short table of small numbers is packed tighter. */
const BYTES_PER_CONTAINER = 10;

/** In one object. V8 takes seconds to build a larger one, and seconds more each time that its keys are listed. */
export const MOST_PROPERTIES = 1_000_000;

export const tooWide: Fault = {
  code: "limit-exceeded",
  message: `an object has more properties than the limit of ${counted(MOST_PROPERTIES)}`,
};

/** A shorter list is quickly checked, entry by entry. */
const LONG_LIST = 100_000;
/** No entry of these lists is valid in fewer characters than `{"name":"a"},`. */
const LISTS_OF_RECORDS = ["model/parameters", "model/connections", "experiments", "experiments/*/outputs"];
const SHORTEST_RECORD = 13;

function past(limit: keyof Limits, message: string): Fault {
  return { code: "limit-exceeded", message, fix: raise(limit) };
}

export function tooLarge({ documentBytes }: Limits): Fault {
  return past("documentBytes", `the document is larger than the limit of ${counted(documentBytes)} bytes`);
}

export function tooDeep({ nesting }: Limits): Fault {
  return past("nesting", `the document nests more deeply than the limit of ${nesting} levels`);
}

export function mostContainers({ documentBytes }: Limits): number {
  return Math.floor(documentBytes / BYTES_PER_CONTAINER);
}

export function tooManyContainers(limits: Limits): Fault {
  const most = `${counted(mostContainers(limits))}, one for every ${BYTES_PER_CONTAINER} bytes allowed`;
  return past("documentBytes", `the document has more objects and lists than the limit of ${most}`);
}

/** A quick test, which spares working out the path of nearly every list. */
export function mayBeTooLong(depth: number, length: number, { components, runs }: Limits): boolean {
  return length > LONG_LIST || (depth === 2 && length > components) || (depth === 5 && length > runs);
}

/** The fault of a list that is past a limit by its length alone, or by that and how few `characters` it takes. */
export function tooLong(
  path: Path,
  length: number,
  limits: Limits,
  characters = Number.POSITIVE_INFINITY,
): Fault | undefined {
  const { components, runs, errors } = limits;
  const place = path.map((step) => (typeof step === "number" ? "*" : step)).join("/");
  if (place === "model/components" && length > components) {
    return past("components", `the model has ${counted(length)} components; the limit is ${counted(components)}`);
  }
  if (place === "experiments/*/sweep/*/values" && length > runs) {
    return past("runs", `the sweep needs at least ${counted(length)} runs; the limit is ${counted(runs)}`);
  }
  const faulty = length - Math.floor(characters / SHORTEST_RECORD);
  if (length > LONG_LIST && faulty > errors && LISTS_OF_RECORDS.includes(place)) {
    const message = `at least ${counted(faulty)} of these entries are too short to be valid`;
    return past("errors", `${message}; the limit is ${counted(errors)} errors`);
  }
  return undefined;
}
