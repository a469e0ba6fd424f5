import { parseArgs } from "node:util";
import { compileContestants } from "./compile.ts";
import { engineCommand, execute, yardstickCommand } from "./contestants.ts";
import { formatHeading, formatRow, formatSkipped } from "./table.ts";
import { loadWorkload, type Measurement, type Workload, workloadNames } from "./workload.ts";

const USAGE = `usage: npm run bench -- [WORKLOAD...] [--quick] [--no-peers] [--mixed] [--rounds N]
  --quick      small sizes, once each, to check the answers and not the times
  --no-peers   leave out other simulators
  --mixed      first run every other workload in the same process, so that V8's call sites are polymorphic
  --rounds N   take the best of N measurements (default 3)
workloads: ${workloadNames.join(", ")}`;

/** One line of the table. The first of a workload's contestants is the one that the others are multiples of. */
interface Contestant {
  readonly name: string;
  readonly size: number;
  readonly command: string[];
  readonly target?: number;
}

const { names, quick, peers, mixed, rounds } = readArguments();
await compileContestants();
console.log(formatHeading());
for (const name of names) compete(name, await loadWorkload(name));

function compete(name: string, workload: Workload): void {
  const contestants = lineUp(name, workload);
  const best: Measurement[] = [];
  // Taking turns exposes every contestant to the same drift in the machine's speed.
  for (let round = 0; round < rounds; round++) {
    contestants.forEach(({ command }, place) => {
      const measurement = execute(command);
      if (round === 0 || measurement.seconds < best[place].seconds) best[place] = measurement;
    });
  }
  contestants.forEach(({ name: contestant, size, target }, place) => {
    const yardstick = workload.yardstick && size === contestants[0].size ? best[0] : undefined;
    const problem = workload.verify(best[place], size, yardstick);
    if (problem) process.exitCode = 1;
    const row = {
      workload: name,
      unit: workload.unit,
      contestant,
      measurement: best[place],
      reference: best[0],
      problem,
    };
    console.log(formatRow({ ...row, target: quick ? undefined : target }));
  });
}

function lineUp(name: string, workload: Workload): Contestant[] {
  const { target } = workload;
  const size = quick ? workload.quickSize : workload.size;
  const engine = { name: "osdl", size, command: engineCommand(name, size, mixed) };
  if (!workload.yardstick && !workload.peers) {
    return [engine, { name: "osdl, 10x", size: 10 * size, command: engineCommand(name, 10 * size, mixed), target }];
  }
  const others: Contestant[] = [];
  for (const peer of (peers && workload.peers) || []) {
    const reason = peer.missing?.();
    const peerSize = Math.ceil(size * peer.scale);
    if (reason) console.log(formatSkipped(name, peer.name, reason));
    else others.push({ name: peer.name, size: peerSize, command: peer.command(peerSize) });
  }
  if (workload.yardstick)
    others.unshift({ name: "yardstick", size, command: yardstickCommand(workload.yardstick(size)) });
  return others.length > 0 ? others.toSpliced(1, 0, { ...engine, target }) : [engine];
}

function readArguments(): { names: string[]; quick: boolean; peers: boolean; mixed: boolean; rounds: number } {
  try {
    const flag = { type: "boolean", default: false } as const;
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { quick: flag, "no-peers": flag, mixed: flag, rounds: { type: "string" } },
    });
    const unknown = positionals.find((name) => !workloadNames.includes(name));
    if (unknown) throw new Error(`no workload "${unknown}"`);
    const rounds = Number(values.rounds ?? (values.quick ? 1 : 3));
    if (!(rounds >= 1)) throw new Error("--rounds needs a number from 1 up");
    const names = positionals.length > 0 ? positionals : workloadNames;
    return { names, quick: values.quick, peers: !values.quick && !values["no-peers"], mixed: values.mixed, rounds };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}
