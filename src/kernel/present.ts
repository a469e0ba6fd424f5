import { Ring } from "./ring.ts";

/** An entry is an integer: its kind in the low two bits, and above them a transfer, an input port or a timer. */
export const DELIVERY = 0;
export const REDELIVERY = 1;
export const TIMER = 2;
/** Stands at the head of the line while timers that the clock reached together have yet to fire. */
export const TIE = 3;
export const NO_ENTRY = -1;

/** The entries due at the present time, in order of insertion. There is mostly one, which needs no array. */
export class Present {
  first = NO_ENTRY;
  /** How many entries in line count for nothing. A cancelled one stays until it is reached. */
  voided = 0;
  private readonly rest = new Ring();

  /** Whether there is nothing to dispatch but, perhaps, ties. */
  get isEmpty(): boolean {
    return this.first === NO_ENTRY || this.rest.length + (this.first === TIE ? 0 : 1) === this.voided;
  }

  push(entry: number): void {
    if (this.first === NO_ENTRY) this.first = entry;
    else this.rest.push(entry);
  }

  shift(): void {
    this.first = this.rest.isEmpty ? NO_ENTRY : this.rest.shift();
  }
}
