import type { Claim } from "../resources/claim.ts";

/** Waiting claims in the order of their turn. Any of them can leave, in logarithmic time. */
export class ClaimHeap {
  readonly claims: Claim[] = [];

  get first(): Claim | undefined {
    return this.claims.length > 0 ? this.claims[0] : undefined;
  }

  add(claim: Claim): void {
    this.siftUp(claim, this.claims.push(claim) - 1);
  }

  remove(claim: Claim): void {
    const last = this.claims.pop() as Claim;
    if (last === claim) return;
    this.siftDown(last, claim.position);
    this.siftUp(last, last.position);
  }

  private siftUp(claim: Claim, start: number): void {
    const { claims } = this;
    let position = start;
    while (position > 0) {
      const parent = (position - 1) >> 1;
      if (!claim.precedes(claims[parent])) break;
      this.place(claims[parent], position);
      position = parent;
    }
    this.place(claim, position);
  }

  private siftDown(claim: Claim, start: number): void {
    const { claims } = this;
    let position = start;
    for (let child = 2 * position + 1; child < claims.length; child = 2 * position + 1) {
      if (child + 1 < claims.length && claims[child + 1].precedes(claims[child])) child++;
      if (claim.precedes(claims[child])) break;
      this.place(claims[child], position);
      position = child;
    }
    this.place(claim, position);
  }

  private place(claim: Claim, position: number): void {
    this.claims[position] = claim;
    claim.position = position;
  }
}
