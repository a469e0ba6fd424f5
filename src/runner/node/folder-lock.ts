import { readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";

const LOCK = /^lock\.(\d+)\.(.*)$/;
const held = new Set<string>();

/**
 * Claims a folder for this process, or throws. Returns the function that gives it up.
 * Each claimant writes a file of its own and then looks for others, so that two can both fail but never both succeed.
 */
export function lockFolder(folder: string): () => void {
  const machine = encodeURIComponent(hostname());
  const name = `lock.${process.pid}.${machine}`;
  const file = join(realpathSync(folder), name);
  if (held.has(file)) throw new Error("this process is using it already");
  writeFileSync(file, "");
  held.add(file);
  const release = (): void => {
    held.delete(file);
    rmSync(file, { force: true });
  };
  for (const other of readdirSync(folder)) {
    const [, pid, host] = LOCK.exec(other) ?? [];
    if (!pid || other === name) continue;
    if (host === machine && !isRunning(Number(pid))) rmSync(join(folder, other), { force: true });
    else {
      release();
      throw new Error(`process ${pid} on ${host} is using it; if that has ended, delete ${join(folder, other)}`);
    }
  }
  return release;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
