import { create } from "zustand";
import { dark, light, type Palette } from "../../src/render/theme.ts";

const KEY = "osdl-studio theme";
const system = matchMedia("(prefers-color-scheme: dark)");

function chosen(): Palette {
  const theme = localStorage.getItem(KEY);
  return (theme ? theme === "dark" : system.matches) ? dark : light;
}

export const usePalette = create<Palette>(chosen);
system.addEventListener("change", () => usePalette.setState(chosen(), true));

/** Choosing the system's own theme goes back to following it. */
export function switchTheme(): void {
  const wantsDark = chosen() === light;
  if (wantsDark === system.matches) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, wantsDark ? "dark" : "light");
  usePalette.setState(chosen(), true);
}
