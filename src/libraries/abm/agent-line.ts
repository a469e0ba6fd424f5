import { NO_TIMER, type Timer, type Timers } from "../../kernel/timers.ts";
import { NOBODY } from "./agent-set.ts";

/** The fields of an agent's link. */
const TIME = 0;
const TURN = 1;
const AHEAD = 2;
const BEHIND = 3;
export const LINK_FIELDS = 4;

/**
 * Agents that fall due in the order in which they joined, as they do after a fixed delay. Only the first has a timer.
 * Each takes its turn among ties as it joins, so they fire just as if each had its own.
 */
export class AgentLine {
  first = NOBODY;
  private last = NOBODY;
  private timer: Timer = NO_TIMER;

  /** Lines that have no agent in common may share `links`. */
  constructor(
    private readonly links: Float64Array,
    private readonly timers: Timers,
    private readonly token: number,
  ) {}

  /** Returns false, and does nothing, if the agent would be due before the last. `time` is after the present. */
  join(agent: number, time: number): boolean {
    const { links, last } = this;
    if (last !== NOBODY && time < links[last * LINK_FIELDS + TIME]) return false;
    const link = agent * LINK_FIELDS;
    links[link + TIME] = time;
    links[link + TURN] = this.timers.takeTurn();
    links[link + BEHIND] = NOBODY;
    this.last = agent;
    this.connect(last, agent);
    return true;
  }

  leave(agent: number): void {
    const ahead = this.links[agent * LINK_FIELDS + AHEAD] | 0;
    const behind = this.links[agent * LINK_FIELDS + BEHIND] | 0;
    if (behind === NOBODY) this.last = ahead;
    this.connect(ahead, behind);
  }

  private connect(ahead: number, behind: number): void {
    const { links } = this;
    if (behind !== NOBODY) links[behind * LINK_FIELDS + AHEAD] = ahead;
    if (ahead === NOBODY) this.lead(behind);
    else links[ahead * LINK_FIELDS + BEHIND] = behind;
  }

  private lead(agent: number): void {
    const { links, timers } = this;
    this.first = agent;
    timers.cancel(this.timer);
    if (agent === NOBODY) return;
    this.timer = timers.inTurn(links[agent * LINK_FIELDS + TIME], links[agent * LINK_FIELDS + TURN], this.token);
  }
}
