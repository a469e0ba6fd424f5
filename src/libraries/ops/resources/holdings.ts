import { listed } from "../../../document/wording.ts";
import type { Entity } from "../../../kernel/entities.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import type { Claim } from "./claim.ts";

const NONE: readonly Claim[] = [];

/** What entities have seized and not yet released. */
export class Holdings {
  /** By entity. A list is replaced, never changed, so it may be gone through while claims close. */
  private readonly claims: (readonly Claim[])[] = [];
  private count = 0;

  constructor({ entities }: Kernel) {
    entities.onDisposal((entity) => {
      if (this.of(entity) === NONE) return;
      // A claim for no units at all needs no release.
      for (const empty of this.of(entity)) if (empty.isEmpty) this.close(empty);
      const [claim] = this.of(entity);
      if (!claim) return;
      const { context, needs } = claim.line;
      const held = needs.pools.flatMap((pool) =>
        claim.takenOf(pool) > 0 ? `${claim.takenOf(pool)} of \`${pool.id}\`` : [],
      );
      const what = `${listed(held, "and")}, seized at \`${context.id}\``;
      throw new Error(
        `${entities.nameOf(entity)} is leaving while it holds ${what}; put an \`ops.release\` on its way`,
      );
    });
  }

  get isEmpty(): boolean {
    return this.count === 0;
  }

  /** Oldest first. */
  of(entity: Entity): readonly Claim[] {
    return entity < this.claims.length ? this.claims[entity] : NONE;
  }

  add(claim: Claim): void {
    const { entity } = claim;
    const held = this.of(entity);
    while (this.claims.length <= entity) this.claims.push(NONE);
    this.claims[entity] = held === NONE ? [claim] : [...held, claim];
    this.count++;
  }

  /** Gives back what a claim still holds. */
  close(claim: Claim): void {
    const held = this.of(claim.entity);
    this.claims[claim.entity] = held.length === 1 ? NONE : held.filter((other) => other !== claim);
    this.count--;
    claim.line.close(claim);
  }
}
