import { Heap } from "./heap.ts";

/** An action to be run as the last part of a boundary, in order of rank. It can wait for one boundary at a time. */
export class Appointment {
  /** @internal */
  time = Number.NaN;
  /** @internal */
  next: Appointment | undefined = undefined;

  constructor(
    readonly rank: number,
    readonly action: () => void,
  ) {}
}

function precedes(first: Appointment, second: Appointment): boolean {
  return first.time < second.time || (first.time === second.time && first.rank < second.rank);
}

/** Appointments by time and then by rank. Most are made in that order, and wait in a line; the rest wait in a heap. */
export class Appointments {
  private first: Appointment | undefined = undefined;
  private last: Appointment | undefined = undefined;
  private readonly others = new Heap<Appointment>(precedes);

  get earliest(): Appointment | undefined {
    const other = this.others.first;
    return other !== undefined && (this.first === undefined || precedes(other, this.first)) ? other : this.first;
  }

  add(appointment: Appointment): void {
    const last = this.first && this.last;
    if (last !== undefined && precedes(appointment, last)) {
      this.others.push(appointment);
      return;
    }
    if (last === undefined) this.first = appointment;
    else last.next = appointment;
    this.last = appointment;
  }

  /** Runs those that are due at a time. */
  keep(time: number): void {
    for (let due = this.earliest; due !== undefined && due.time === time; due = this.earliest) {
      if (due === this.first) this.first = due.next;
      else this.others.shift();
      due.next = undefined;
      due.action();
    }
  }
}
