/** Opening and saving: through the server for the file that it was given, and by upload and download for any other. */
import { isXmile, NO_VERSION } from "../../src/cli/studio/protocol.ts";
import { defaultLimits } from "../../src/document/limits.ts";
import { formatProblem } from "../../src/document/problems.ts";
import { Draft } from "../editing/draft.ts";
import { record } from "../editing/history.ts";
import { blankDocument } from "../editing/starters.ts";
import { addressOf, session } from "../workers/session.ts";
import { complain, documentOf, freshState, isUnsaved, notify, type Origin, studio, update } from "./store.ts";
import { engine } from "./upkeep.ts";

const blank = (name?: string): Draft => Draft.of(blankDocument(name));

export function show(origin: Origin, text = origin.text): void {
  const saved = blank().withText(origin.text);
  const state = freshState(saved.withText(text));
  // Undo leads from recovered work back to what was saved.
  if (text !== origin.text) state.history.past = [saved];
  update({ ...state, origin, tab: "model", opening: studio().opening + 1 });
}

function mayDiscard(): boolean {
  return !isUnsaved() || confirm(`${studio().origin?.name} has unsaved changes. Discard them?`);
}

export function openBlank(): void {
  if (mayDiscard()) show({ name: "model.osdl.json", text: blank().text });
}

export async function openText(name: string, text: string): Promise<void> {
  if (!isXmile(text)) {
    if (mayDiscard()) show({ name, text });
    return;
  }
  const { document, warnings } = await engine.importXmile(text, name);
  if (!mayDiscard()) return;
  show({ name: name.replace(/(\.[^.]*)?$/, ".osdl.json"), text: Draft.of(document).text });
  notify([`Imported ${name}. Save downloads it as an OSDL document.`, ...warnings.map(formatProblem)].join("\n"));
}

export async function openUpload(file: File): Promise<void> {
  const { documentBytes } = defaultLimits;
  if (file.size > documentBytes) throw new Error(`${file.name} is larger than the limit of ${documentBytes} bytes.`);
  const text = await file
    .arrayBuffer()
    .then((bytes) => new TextDecoder("utf-8", { fatal: true }).decode(bytes))
    .catch(() => {
      throw new Error(`${file.name} cannot be read as UTF-8 text. Save it as UTF-8.`);
    });
  await openText(file.name, text);
}

async function request(init?: RequestInit): Promise<{ status: number; text: string; version: string }> {
  const response = await fetch(addressOf("file"), init).catch(() => {
    throw new Error("The studio's server does not answer. Start it again, or download a copy of your work.");
  });
  const { status, headers } = response;
  const text = await response.text();
  if (status >= 400 && status !== 412) throw new Error(text);
  return { status, text, version: headers.get("ETag") ?? NO_VERSION };
}

/** Opens the file that the server was given, if it was given one. */
export async function openServed(): Promise<void> {
  const { file } = await session;
  if (!file) return;
  const { text, version } = await request();
  if (!file.isWritable) await openText(file.name, text);
  else if (mayDiscard()) {
    const name = file.name.split(".")[0].replace(/^(?![A-Za-z])|[^\w-]/g, "_");
    show({ name: file.name, text: text.trim() ? text : blank(name).text, version });
  }
}

let saving = Promise.resolve();

/** One save waits for the last, which it would otherwise take for an outside change. */
export function save(): void {
  saving = saving.then(write).catch(complain);
}

async function write(): Promise<void> {
  const { origin, history, opening } = studio();
  const { text } = history.present;
  if (!origin) return;
  if (origin.version === undefined) {
    downloadDocument();
    update({ origin: { ...origin, text } });
    return;
  }
  const { status, version } = await request({ method: "PUT", body: text, headers: { "If-Match": origin.version } });
  if (status === 412) {
    await noticeOutsideChange();
    throw new Error(`Not saved: ${origin.name} has been changed by something else.`);
  }
  if (studio().opening === opening) update({ origin: { ...origin, text, version }, outsideChange: undefined });
}

/** Follows the file when there is no unsaved work to lose, and otherwise asks which to keep. */
export async function noticeOutsideChange(): Promise<void> {
  const { origin, outsideChange } = studio();
  if (origin?.version === undefined) return;
  const { status, text, version } = await request({
    headers: { "If-None-Match": outsideChange?.version ?? origin.version },
  });
  if (status === 304 || studio().origin !== origin) return;
  const isOurs = text === studio().history.present.text;
  if (isOurs) update({ origin: { ...origin, text, version }, outsideChange: undefined });
  else update({ outsideChange: version === origin.version ? undefined : { text, version } });
  if (!isUnsaved() && version !== NO_VERSION) takeOutsideChange();
}

/** It is an edit like any other, so undo brings the studio's own version back. */
export function takeOutsideChange(): void {
  const { origin, outsideChange, history } = studio();
  if (!origin || !outsideChange) return;
  const draft = history.present.withText(outsideChange.text);
  update({ origin: { ...origin, ...outsideChange }, outsideChange: undefined, history: record(history, draft) });
  notify(`${origin.name} was changed outside the studio, and has been loaded again.`);
}

export function overwriteOutsideChange(): void {
  const { origin, outsideChange } = studio();
  if (origin) update({ origin: { ...origin, ...outsideChange }, outsideChange: undefined });
  save();
}

export function downloadDocument(): void {
  const { origin, history } = studio();
  const name = origin?.name === "model.osdl.json" ? undefined : origin?.name;
  download(
    name ?? `${documentOf().model.name}.osdl.json`,
    new Blob([history.present.text], { type: "application/json" }),
  );
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function chooseFile(): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    accept: ".json,.xmile,.stmx,.itmx,.xml",
  });
  input.addEventListener("change", () => input.files?.[0] && openUpload(input.files[0]).catch(complain));
  input.click();
}
