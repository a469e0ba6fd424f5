import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../shell/controls.tsx";
import { removeSelection } from "../state/commands.ts";

export function Heading({
  title,
  emblem,
  canDelete,
}: {
  title: string;
  emblem?: ReactNode;
  canDelete?: boolean;
}): ReactNode {
  return (
    <header className="heading">
      {emblem}
      <h2>{title}</h2>
      {canDelete && <IconButton icon={Trash2} label="Delete" keys="Del" onClick={removeSelection} />}
    </header>
  );
}
