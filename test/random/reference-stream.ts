/** The generator written plainly in BigInt, with no buffer, to check the WebAssembly one against. */
export class ReferenceStream {
  private state: bigint;

  constructor(seed: bigint, label: string) {
    const seedBytes = Buffer.alloc(8);
    seedBytes.writeBigUInt64LE(seed);
    let hash = 0xcbf29ce484222325n;
    for (const byte of [...seedBytes, 0xff, ...Buffer.from(label), 0xff]) {
      hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
    }
    this.state = hash | 1n;
  }

  bits(): bigint {
    this.state = BigInt.asUintN(128, this.state * 0x2360ed051fc65da44385df649fccf645n);
    const folded = BigInt.asUintN(64, (this.state >> 64n) ^ this.state);
    return BigInt.asUintN(64, ((folded << 64n) | folded) >> (this.state >> 122n));
  }

  uniform(): number {
    return Number(this.bits() >> 11n) / 2 ** 53;
  }
}
