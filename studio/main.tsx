import { createRoot } from "react-dom/client";
import { App } from "./shell/app.tsx";
import { listenToKeys } from "./shell/keys.ts";
import { resume } from "./state/recovery.ts";
import { complain } from "./state/store.ts";
import { startUpkeep } from "./state/upkeep.ts";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/messages.css";
import "./styles/gallery.css";
import "./styles/canvas.css";
import "./styles/forms.css";
import "./styles/running.css";

startUpkeep();
listenToKeys();
await resume().catch(complain);
createRoot(document.getElementById("studio") as HTMLElement).render(<App />);
