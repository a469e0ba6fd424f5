/** Keeps the work in the browser, so that neither a reload nor a closed tab loses it. */
import { session } from "../workers/session.ts";
import { noticeOutsideChange, openServed, show } from "./files.ts";
import { isUnsaved, notify, type Origin, studio, useStudio } from "./store.ts";

interface Kept {
  origin: Origin;
  /** Absent when nothing is unsaved. */
  text?: string;
}

const KEEP_DELAY = 500;
const OUTSIDE_CHECK_INTERVAL = 2000;

/** Opens unsaved work if there is any, and otherwise the server's file. */
export async function resume(): Promise<void> {
  const { file } = await session;
  const key = `osdl-studio ${location.pathname} ${file?.key ?? ""}`;
  // This tab's own copy comes first, as another tab may be at work on the same file.
  const json = sessionStorage.getItem(key) ?? localStorage.getItem(key);
  const kept: Kept | null = JSON.parse(json ?? "null");
  keepUnder(key, json);
  const look = (): void => {
    // A server that has stopped is reported when it matters, on saving.
    if (!document.hidden) noticeOutsideChange().catch(() => undefined);
  };
  setInterval(look, OUTSIDE_CHECK_INTERVAL);
  addEventListener("focus", look);

  if (!kept || (file && kept.text === undefined)) return openServed();
  show(kept.origin, kept.text);
  if (kept.text !== undefined) notify("Your unsaved work has been restored.");
  look();
}

/** The copy that outlives the tab is cleared only by the tab that wrote or `resumed` it. */
function keepUnder(key: string, resumed: string | null): void {
  let shared = resumed;
  const keep = (): boolean => {
    const { origin, history } = studio();
    if (!origin) return true;
    const text = isUnsaved() ? history.present.text : undefined;
    const json = JSON.stringify({ origin, text } satisfies Kept);
    try {
      sessionStorage.setItem(key, json);
      if (text !== undefined) {
        localStorage.setItem(key, json);
        shared = json;
      } else if (localStorage.getItem(key) === shared) localStorage.removeItem(key);
      return true;
    } catch {
      return text === undefined;
    }
  };
  let timer: number | undefined;
  useStudio.subscribe((state, previous) => {
    if (state.history === previous.history && state.origin === previous.origin) return;
    clearTimeout(timer);
    timer = window.setTimeout(keep, KEEP_DELAY);
  });
  // Work that is too large for the browser's storage gets the browser's own warning instead.
  addEventListener("beforeunload", (event) => keep() || event.preventDefault());
}
