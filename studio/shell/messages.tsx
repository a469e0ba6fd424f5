import { X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { NO_VERSION } from "../../src/cli/studio/protocol.ts";
import { overwriteOutsideChange, takeOutsideChange } from "../state/files.ts";
import { update, useStudio } from "../state/store.ts";
import { Button, IconButton, Prose } from "./controls.tsx";

const dismiss = (): void => update({ notice: undefined });

export function Notice(): ReactNode {
  const notice = useStudio((state) => state.notice);
  useEffect(() => {
    // A list of things to attend to stays until it is dismissed.
    if (!notice || notice.text.includes("\n")) return undefined;
    const timer = setTimeout(dismiss, notice.isError ? 12_000 : 6000);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  return (
    <div className={notice.isError ? "notice error" : "notice"} role="alert">
      <p className="scrolling">
        <Prose>{notice.text}</Prose>
      </p>
      <IconButton icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}

export function OutsideChange(): ReactNode {
  const change = useStudio((state) => state.outsideChange);
  const name = useStudio((state) => state.origin?.name);
  if (!change) return null;
  const isGone = change.version === NO_VERSION;
  return (
    <div className="banner">
      <p>
        <b>{name}</b> has been {isGone ? "removed" : "changed"} outside the studio.
      </p>
      {!isGone && <Button onClick={takeOutsideChange}>Load that version</Button>}
      <Button onClick={overwriteOutsideChange}>{isGone ? "Save it again" : "Overwrite it with mine"}</Button>
    </div>
  );
}
