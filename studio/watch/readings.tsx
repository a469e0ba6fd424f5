/**
 * Shows each component's state on the diagram. What is drawn follows the names in its definition: a `length` is a row
 * of waiting entities, a `utilization` is a gauge, a family such as `inState` is a divided bar, and a stock fills.
 */
import { memo, type ReactNode, useMemo } from "react";
import { useStore } from "zustand";
import { centreOf } from "../../src/render/diagram/geometry.ts";
import type { PlacedNode, Scene } from "../../src/render/diagram/scene.ts";
import { footprint } from "../../src/render/diagram/shapes.ts";
import { formatNumber } from "../../src/render/numbers.ts";
import type { Box } from "../../src/render/picture.ts";
import { light } from "../../src/render/theme.ts";
import { marksFor, stateOf } from "../editing/catalogue.ts";
import { inWords } from "../editing/names.ts";
import { catalogue } from "../state/libraries.ts";
import type { Player } from "./player.ts";

const DOT_PITCH = 11;
const TONES = light.tones.length;

interface Dial {
  node: PlacedNode;
  /** The state that is written out, and the word for it. */
  figure?: { path: string; word: string };
  parts: { path: string; name: string }[];
}

function dialOf(node: PlacedNode): Dial {
  const { id, type } = node.component;
  const { perEntityState = [] } = marksFor(type, catalogue);
  const state = stateOf(node.component, catalogue).filter(
    ({ isNumeric, family }) => isNumeric && !perEntityState.includes(family),
  );
  const parts = state.flatMap(({ path, family }) =>
    path === `${id}.${family}` ? [] : { path, name: path.slice(`${id}.${family}.`.length) },
  );
  const [first] = state;
  const word = first && node.shape.form === "card" ? inWords(first.family).toLowerCase() : "";
  return { node, parts, figure: first && parts.length === 0 ? { path: first.path, word } : undefined };
}

export function Readings({ player, scene }: { player: Player; scene: Scene }): ReactNode {
  const readings = useStore(player.store, ({ frame }) => frame?.readings);
  const dials = useMemo(() => [...scene.nodes.values()].map(dialOf), [scene]);
  const read = (path = ""): number | undefined => readings?.get(path)?.value;
  return dials.map((dial) => {
    const { id } = dial.node.component;
    const { value, peak } = readings?.get(dial.figure?.path ?? "") ?? {};
    return (
      <Reading
        key={id}
        dial={dial}
        value={value}
        level={dial.node.shape.form === "stock" && value && peak ? Math.abs(value) / peak : 0}
        length={read(`${id}.length`)}
        utilization={read(`${id}.utilization`)}
        counts={dial.parts.map(({ path }) => read(path) ?? 0).join()}
      />
    );
  });
}

interface ReadingProps {
  dial: Dial;
  value?: number;
  level: number;
  length?: number;
  utilization?: number;
  /** As text, so that it compares by value. */
  counts: string;
}

const Reading = memo(({ dial, value, level, length = 0, utilization, counts }: ReadingProps): ReactNode => {
  const { node, figure, parts } = dial;
  const { box } = node;
  const room = footprint(node);
  const [x, below] = [centreOf(room).x, room.y + room.height];
  const fitting = Math.floor((box.width - 8) / DOT_PITCH);
  return (
    <g className={`reading tone${node.shape.tone}`} data-reading={node.component.id}>
      {level > 0 && (
        <rect
          className="band"
          x={box.x}
          y={box.y + box.height * (1 - level)}
          width={box.width}
          height={box.height * level}
        />
      )}
      {Array.from({ length: Math.min(length, 3 * fitting) }, (_, k) => (
        <circle
          key={k}
          className="solid"
          r={4}
          cx={box.x + box.width - 9 - (k % fitting) * DOT_PITCH}
          cy={box.y - 10 - Math.floor(k / fitting) * DOT_PITCH}
        />
      ))}
      {utilization !== undefined && (
        <>
          <rect className="band" x={box.x + 10} y={box.y + box.height - 8} width={box.width - 20} height={4} rx={2} />
          <rect
            className="solid"
            x={box.x + 10}
            y={box.y + box.height - 8}
            width={(box.width - 20) * Math.min(Math.max(utilization, 0), 1)}
            height={4}
            rx={2}
          />
        </>
      )}
      {value !== undefined && (
        <text
          className="figure"
          x={x}
          y={below + (node.shape.form === "valve" || node.shape.form === "circle" ? 13 : 18)}
          textAnchor="middle"
        >
          <tspan className="caption">{figure?.word} </tspan>
          {formatNumber(value, 4)}
        </text>
      )}
      {parts.length > 0 && (
        <Parts box={box} names={parts.map(({ name }) => name)} counts={counts.split(",").map(Number)} />
      )}
    </g>
  );
});

function Parts({ box, names, counts }: { box: Box; names: string[]; counts: number[] }): ReactNode {
  const sum = (list: number[]): number => list.reduce((total, count) => total + Math.max(count, 0), 0);
  const scale = box.width / (sum(counts) || 1);
  const top = box.y + box.height + 7;
  return counts.map((count, k) => {
    const y = top + 24 + 16 * k;
    return (
      <g key={names[k]} className={`tone${k % TONES}`}>
        <rect
          className="solid"
          x={box.x + sum(counts.slice(0, k)) * scale}
          y={top}
          width={Math.max(count, 0) * scale}
          height={8}
        />
        <circle className="solid" cx={box.x + 5} cy={y - 4} r={3.5} />
        <text className="figure" x={box.x + 15} y={y}>
          <tspan className="caption">{names[k]}</tspan>
        </text>
        <text className="figure" x={box.x + box.width} y={y} textAnchor="end">
          {formatNumber(count, 4)}
        </text>
      </g>
    );
  });
}
