import { listed } from "../../../document/wording.ts";
import type { Entity } from "../../../kernel/entities.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import type { Claim } from "./claim.ts";

const NONE: readonly Claim[] = [];

/** What entities have seized and not yet released. */
export class Holdings {
  private readonly claims = new Map<Entity, Claim[]>();

  constructor({ entities }: Kernel) {
    entities.onDisposal((entity) => {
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
    return this.claims.size === 0;
  }

  /** Oldest first. */
  of(entity: Entity): readonly Claim[] {
    return this.claims.get(entity) ?? NONE;
  }

  add(claim: Claim): void {
    this.claims.set(claim.entity, [...this.of(claim.entity), claim]);
  }

  /** Gives back what a claim still holds. */
  close(claim: Claim): void {
    const others = this.of(claim.entity).filter((other) => other !== claim);
    if (others.length > 0) this.claims.set(claim.entity, others);
    else this.claims.delete(claim.entity);
    claim.line.close(claim);
  }
}
