import type { ReactNode } from "react";
import type { Problem } from "../../src/document/problems.ts";
import { placeOf, reveal, wordsOf } from "../state/problems.ts";
import { Prose } from "./controls.tsx";

const MOST_LISTED = 100;

export function ProblemList({ problems }: { problems: readonly Problem[] }): ReactNode {
  return (
    <ul className="problems scrolling" aria-label="Problems">
      {problems.slice(0, MOST_LISTED).map((problem, k) => (
        <li key={k} className={problem.severity}>
          <button type="button" onClick={() => reveal(problem)}>
            <b>{placeOf(problem)}</b>
            <span>
              <Prose>{wordsOf(problem)}</Prose>
            </span>
          </button>
        </li>
      ))}
      {problems.length > MOST_LISTED && <li className="hint">And {problems.length - MOST_LISTED} more.</li>}
    </ul>
  );
}
