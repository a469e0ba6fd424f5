import type { ViewSpec } from "../../document/types.ts";
import { keyOf } from "../names.ts";
import type { Part } from "../network/network.ts";
import type { Tag } from "../read/xml.ts";
import type { Scope } from "../translate/scope.ts";

type Placed = NonNullable<ViewSpec["elements"]>[number];

const gapBetweenPages = 120;

/**
 * One view of the whole model. The first page keeps its coordinates; further pages, the modules' pages and a copy
 * of the page for each further array element follow beneath it.
 */
export function writeView(scopes: readonly Scope[]): ViewSpec | undefined {
  const placed = new Map<string, Placed>();
  let bottom: number | undefined;
  for (const scope of scopes) {
    for (const view of scope.model.tag.within("views", "view")) {
      for (const page of pagesOf(view, scope)) {
        const fresh = page.filter(({ ref }) => !placed.has(ref));
        if (fresh.length === 0) continue;
        const top = fresh.reduce((least, { y }) => Math.min(least, y), Number.POSITIVE_INFINITY);
        const shift = bottom === undefined ? 0 : Math.round(bottom + gapBetweenPages - top);
        for (const element of fresh) {
          placed.set(element.ref, { ...element, y: element.y + shift });
          bottom = Math.max(bottom ?? element.y + shift, element.y + shift);
        }
      }
    }
  }
  return placed.size === 0 ? undefined : { id: "main", elements: [...placed.values()] };
}

function pagesOf(view: Tag, scope: Scope): Placed[][] {
  const pages: Placed[][] = [];
  for (const symbol of view.children.filter(({ name }) => name === "stock" || name === "flow" || name === "aux")) {
    const instance = scope.variables.get(keyOf(symbol.attribute("name") ?? ""));
    const [x, y] = [centre(symbol, "x", "width"), centre(symbol, "y", "height")];
    if (!instance || !Number.isFinite(x + y)) continue;
    [...instance.parts.values()].forEach((part: Part, page) => {
      pages[page] ??= [];
      pages[page].push({ ref: part.id, x, y });
    });
  }
  return pages;
}

/** A symbol that gives its size is placed by its top left corner, any other by its centre. */
function centre(symbol: Tag, coordinate: string, extent: string): number {
  return Number(symbol.attribute(coordinate)) + Number(symbol.attribute(extent) ?? 0) / 2;
}
