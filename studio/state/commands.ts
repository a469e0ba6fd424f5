/** What the buttons and the keys do to the diagram. */
import type { OsdlDocument } from "../../src/document/types.ts";
import { boundsOf, centreOf } from "../../src/render/diagram/geometry.ts";
import type { Point } from "../../src/render/picture.ts";
import { shapeFor } from "../editing/catalogue.ts";
import { copy, paste } from "../editing/clipboard.ts";
import { addComponent, addFlow, removeComponents, removeConnections } from "../editing/components.ts";
import { append, setAt } from "../editing/data.ts";
import { Draft, readDrawable } from "../editing/draft.ts";
import { redo, undo } from "../editing/history.ts";
import { renameComponent } from "../editing/rename.ts";
import { chartOf, removeFromChart } from "../editing/statechart.ts";
import { type Centres, centresIn, move, place, unplacedIn } from "../editing/views.ts";
import { connect, continuation } from "../editing/wiring.ts";
import { catalogue } from "./libraries.ts";
import { documentOf, edit, NOTHING, type Selection, studio, update, viewIndexOf } from "./store.ts";
import { engine } from "./upkeep.ts";

/** From one component to the next in a row, and to the next row. */
const PITCH = { x: 208, y: 96 };

export function select(selection: Selection): void {
  update({ selection });
}

export function travel(direction: "undo" | "redo"): void {
  const { history, selection } = studio();
  update({ history: (direction === "undo" ? undo : redo)(history), selection: { shapes: selection.shapes } });
}

/** The centre of each component on the canvas. */
export function shownCentres(document: OsdlDocument, viewIndex: number, provisional: Centres): Centres {
  const ids = new Set(document.model.components.map(({ id }) => id));
  const unplaced = new Set(unplacedIn(document));
  const placed = [...centresIn(document.views?.[viewIndex])].filter(([id]) => ids.has(id));
  return new Map([...placed, ...[...provisional].filter(([id]) => unplaced.has(id))]);
}

function centresNow(): Centres {
  return shownCentres(documentOf(), viewIndexOf(), studio().provisional);
}

/** Writes the provisional places into the view, so that nothing else shifts when the drawing is changed. */
function pinned(document: OsdlDocument): OsdlDocument {
  const unplaced = new Set(unplacedIn(document));
  return place(document, viewIndexOf(), new Map([...studio().provisional].filter(([id]) => unplaced.has(id))));
}

/** Without a place, it goes after the selected component, and is connected to it if the ports allow. */
export function add(type: string, at?: Point): void {
  const { shapes } = studio().selection;
  const previous = !at && shapes.length === 1 ? shapes[0] : undefined;
  const centres = centresNow();
  let id = "";
  const isAdded = edit((document) => {
    const added = addComponent(pinned(document), type, catalogue);
    id = added.model.components[added.model.components.length - 1].id;
    const connections = previous ? continuation(added.model, previous, id, catalogue) : [];
    const centre = at ?? freePlace(centres, connections.length > 0 ? previous : undefined);
    return place(append(added, ["model", "connections"], ...connections), viewIndexOf(), new Map([[id, centre]]));
  });
  if (isAdded) select({ shapes: [id] });
}

/** To the right of a component, or else at the start of a new row. */
function freePlace(centres: Centres, after?: string): Point {
  const others = [...centres.values()];
  const all = boundsOf(others);
  const beside = after === undefined ? undefined : centres.get(after);
  const spot = beside ? { x: beside.x + PITCH.x, y: beside.y } : { x: all.x, y: all.y + all.height };
  while (others.some(({ x, y }) => Math.abs(x - spot.x) < PITCH.x - 24 && Math.abs(y - spot.y) < PITCH.y - 24))
    spot.y += PITCH.y;
  return spot;
}

/** A line drawn from one stock to another becomes a flow. Returns the test of where a line from `source` does. */
export function becomesFlow(source: string): (target: string) => boolean {
  const stocks = documentOf().model.components.filter(({ type }) => shapeFor(type, catalogue).form === "stock");
  const ids = new Set(stocks.map(({ id }) => id));
  return (target) => target !== source && ids.has(source) && ids.has(target);
}

export function link(source: string, exit: string, target: string): void {
  edit((document) => {
    if (!becomesFlow(source)(target)) return connect(document, `${source}.${exit}`, target, catalogue);
    const added = addFlow(pinned(document), `${source}.${exit}`, target, catalogue);
    const ends = boundsOf([source, target].flatMap((id) => centresNow().get(id) ?? []));
    return place(added, viewIndexOf(), new Map(unplacedIn(added).map((id) => [id, centreOf(ends)])));
  });
}

export function moveComponents(ids: readonly string[], by: Point, gesture: string): void {
  edit((document) => move(pinned(document), viewIndexOf(), ids, by), gesture);
}

export function rename(from: string, to: string): void {
  const { provisional } = studio();
  if (!edit((document) => renameComponent(document, from, to, catalogue))) return;
  const centre = provisional.get(from);
  update({ selection: { shapes: [to] }, ...(centre && { provisional: new Map(provisional).set(to, centre) }) });
}

export function removeSelection(): void {
  const { selection, chartOwner = "" } = studio();
  const { shapes, line } = selection;
  const isRemoved = edit((document) => {
    const chart = chartOf(document, chartOwner, catalogue);
    if (chart) return removeFromChart(document, chart, shapes, line === undefined ? [] : [line]);
    return removeComponents(
      removeConnections(document, (_, index) => index === line),
      shapes,
    );
  });
  if (isRemoved) select(NOTHING);
}

export function copySelection(): string | undefined {
  const { selection, chartOwner } = studio();
  if (chartOwner || selection.shapes.length === 0) return undefined;
  return Draft.of(copy(documentOf(), selection.shapes, centresNow(), catalogue)).text;
}

export function pasteText(text = ""): void {
  const part = readDrawable(text);
  if (!part || studio().chartOwner) return;
  const target = { viewIndex: viewIndexOf(), corner: freePlace(centresNow()) };
  const count = documentOf().model.components.length;
  if (!edit((document) => paste(pinned(document), part, target, catalogue))) return;
  select({
    shapes: documentOf()
      .model.components.slice(count)
      .map(({ id }) => id),
  });
}

export async function tidy(): Promise<void> {
  const view = viewIndexOf();
  const { model } = documentOf();
  const centres = await engine.arrange(model, new Set(centresNow().keys()));
  if (documentOf().model !== model) return;
  edit((document) => setAt(place(document, view, centres), ["views", view, "routes"], undefined));
}
