/** The keys that work everywhere. A surface has its own for moving and zooming. */
import { runExperiment } from "../experiment/running.ts";
import { copySelection, pasteText, removeSelection, select, travel } from "../state/commands.ts";
import { save } from "../state/files.ts";
import { NOTHING, studio } from "../state/store.ts";

const ANYWHERE = new Map<string, () => unknown>([
  ["mod+z", () => travel("undo")],
  ["mod+shift+z", () => travel("redo")],
  ["mod+y", () => travel("redo")],
  ["mod+s", save],
  ["mod+enter", runExperiment],
]);

const ON_DIAGRAM = new Map<string, () => unknown>([
  ["delete", removeSelection],
  ["backspace", removeSelection],
  ["escape", () => select(NOTHING)],
  ["mod+d", () => pasteText(copySelection())],
  ["/", () => document.querySelector<HTMLElement>(".palette input")?.focus()],
]);

function isOnDiagram(): boolean {
  const isInField = document.activeElement?.matches("input, textarea, select, [contenteditable]");
  return studio().tab === "model" && !isInField;
}

function onKeyDown(event: KeyboardEvent): void {
  const { key = "", ctrlKey, metaKey, shiftKey, altKey } = event;
  const chord = `${ctrlKey || metaKey ? `mod+${shiftKey ? "shift+" : ""}` : ""}${key.toLowerCase()}`;
  const command = ANYWHERE.get(chord) ?? (isOnDiagram() ? ON_DIAGRAM.get(chord) : undefined);
  if (!command || altKey || !studio().origin) return;
  event.preventDefault();
  // A field that is left hands over what was typed, and then shows the document's value again.
  const field = document.activeElement instanceof HTMLInputElement ? document.activeElement : undefined;
  field?.blur();
  command();
  field?.focus();
}

function onCopy(event: ClipboardEvent): void {
  const text = isOnDiagram() && !String(getSelection()) && copySelection();
  if (!text) return;
  event.preventDefault();
  event.clipboardData?.setData("text/plain", text);
  if (event.type === "cut") removeSelection();
}

export function listenToKeys(): void {
  addEventListener("keydown", onKeyDown);
  document.addEventListener("copy", onCopy);
  document.addEventListener("cut", onCopy);
  document.addEventListener("paste", (event) => isOnDiagram() && pasteText(event.clipboardData?.getData("text/plain")));
}
