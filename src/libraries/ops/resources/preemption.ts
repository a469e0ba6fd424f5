import type { Claim } from "./claim.ts";
import { NO_CHOICE, UNMET } from "./needs.ts";
import type { Pool } from "./pool.ts";

/** The claims whose units of a pool can be taken: the lowest priority first, and then the latest to have started. */
export function victimsOf(pool: Pool, belowPriority = Number.POSITIVE_INFINITY): Claim[] {
  const victims: Claim[] = [];
  for (const { claims } of pool.lines) {
    for (const claim of claims.holders) {
      if (isBelow(claim, belowPriority) && claim.takenOf(pool) > 0) victims.push(claim);
    }
  }
  return victims.sort((a, b) => a.priority - b.priority || b.since - a.since || b.ticket - a.ticket);
}

function isBelow(holder: Claim, priority: number): boolean {
  return holder.priority < priority && holder.isInterruptible;
}

function canTakeByForce(pool: Pool, wanted: number, claim: Claim): boolean {
  let units = pool.free;
  for (const { claims } of pool.lines) {
    for (const holder of claims.holders) {
      if (units >= wanted) return true;
      if (isBelow(holder, claim.priority)) units += holder.takenOf(pool);
    }
  }
  return units >= wanted;
}

/** Whether a claim that is short of units may interrupt others, and would then have all that it needs. */
export function canPreempt(claim: Claim): boolean {
  const { needs } = claim.line;
  return claim.mayPreempt && needs.choose(claim, isFree) === UNMET && needs.choose(claim, canTakeByForce) !== UNMET;
}

/** Interrupts no more claims than it must, and returns the alternative to take. */
export function makeRoomFor(claim: Claim): number {
  const { needs } = claim.line;
  const takeByForce = (pool: Pool, wanted: number): void => {
    const victims = victimsOf(pool, claim.priority);
    for (const victim of fewestOf(victims, pool, wanted - pool.free)) victim.line.interrupt(victim);
  };
  for (let index = 0; index < needs.firstAlternative; index++) {
    if (claim.wanted[index] > 0) takeByForce(needs.pools[index], claim.wanted[index]);
  }
  const choice = needs.choose(claim, isFree) === UNMET ? needs.choose(claim, canTakeByForce) : NO_CHOICE;
  if (choice >= 0) takeByForce(needs.pools[choice], claim.wanted[choice]);
  return needs.choose(claim, isFree);
}

/** The first victims who together hold enough, less any that a later one makes needless. */
function fewestOf(victims: readonly Claim[], pool: Pool, shortfall: number): Claim[] {
  let count = 0;
  let surplus = -shortfall;
  while (surplus < 0 && count < victims.length) surplus += victims[count++].takenOf(pool);
  const needed: Claim[] = [];
  for (const victim of victims.slice(0, count).reverse()) {
    if (victim.takenOf(pool) <= surplus) surplus -= victim.takenOf(pool);
    else needed.push(victim);
  }
  return needed;
}

function isFree(pool: Pool, wanted: number): boolean {
  return wanted <= pool.free;
}
