import { ChevronsRight, Pause, Play, RotateCcw, StepForward } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { exponentOf, formatNumber } from "../../src/render/numbers.ts";
import { ExperimentChoice } from "../experiment/settings.tsx";
import { Button, IconButton } from "../shell/controls.tsx";
import { documentOf, useStudio } from "../state/store.ts";
import type { Player } from "./player.ts";

/** From a crawl to the whole run in a second, in steps of 1, 2 and 5. */
export function speedsFor(duration: number): number[] {
  const most = exponentOf(duration);
  const least = Math.min(most - 4, -1);
  const powers = Array.from({ length: most - least + 1 }, (_, k) => least + k);
  return powers
    .flatMap((power) => [1, 2, 5].map((digit) => Number(`${digit}e${power}`)))
    .filter((speed) => speed <= duration);
}

export function Transport({ player }: { player: Player }): ReactNode {
  const isPlaying = useStore(player.store, (state) => state.isPlaying);
  const hasEnded = useStore(player.store, ({ frame }) => frame?.ending !== undefined);
  const speed = useStore(player.store, (state) => state.speed);
  const unit = useStudio((state) => documentOf(state).model.time?.unit ?? "ticks");
  const hasChoice = useStudio((state) => (documentOf(state).experiments?.length ?? 0) > 1);
  const speeds = speedsFor(player.spec.duration);
  return (
    <div className="transport">
      <Button primary icon={isPlaying ? Pause : Play} onClick={() => player.togglePlay()}>
        {isPlaying ? "Pause" : "Play"}
      </Button>
      <IconButton icon={StepForward} label="Step to the next event" disabled={hasEnded} onClick={() => player.step()} />
      <IconButton icon={ChevronsRight} label="Run to the end" disabled={hasEnded} onClick={() => player.finish()} />
      <IconButton icon={RotateCcw} label="Back to the start" onClick={() => player.restart()} />
      <Clock player={player} unit={unit} />
      <label className="speed">
        <input
          type="range"
          aria-label="Speed"
          max={speeds.length - 1}
          value={speeds.indexOf(speed)}
          onChange={({ target }) => player.store.setState({ speed: speeds[Number(target.value)] })}
        />
        <span>
          {formatNumber(speed)} {speed === 1 ? unit.slice(0, -1) : unit} a second
        </span>
      </label>
      {hasChoice && <ExperimentChoice />}
    </div>
  );
}

function Clock({ player, unit }: { player: Player; unit: string }): ReactNode {
  const time = useStore(player.store, ({ frame }) => frame?.time ?? 0);
  const { duration } = player.spec;
  const digits = Math.min(Math.max(5 - exponentOf(duration), 0), 6);
  return (
    <div className="clock">
      <span>
        <b role="timer">
          {time.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })}
        </b>{" "}
        of {formatNumber(duration)} {unit}
      </span>
      <progress aria-label="Time" value={time} max={duration} />
    </div>
  );
}
