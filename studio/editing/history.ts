export interface History<Version> {
  past: readonly Version[];
  present: Version;
  future: readonly Version[];
  /** Names the drag or the spell of typing that made the present version. */
  gesture?: string;
}

const MOST_UNDOS = 200;

export function begin<Version>(present: Version): History<Version> {
  return { past: [], present, future: [] };
}

/** Successive changes of one gesture are undone together. */
export function record<Version>(history: History<Version>, next: Version, gesture?: string): History<Version> {
  if (next === history.present) return history;
  const continues = gesture !== undefined && gesture === history.gesture;
  const past = continues ? history.past : [...history.past, history.present].slice(-MOST_UNDOS);
  return { past, present: next, future: [], gesture };
}

export function undo<Version>(history: History<Version>): History<Version> {
  const { past, present, future } = history;
  if (past.length === 0) return history;
  return { past: past.slice(0, -1), present: past[past.length - 1], future: [present, ...future] };
}

export function redo<Version>(history: History<Version>): History<Version> {
  const { past, present, future } = history;
  if (future.length === 0) return history;
  return { past: [...past, present], present: future[0], future: future.slice(1) };
}
