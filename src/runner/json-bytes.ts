const encoder = new TextEncoder();
const [QUOTE, BACKSLASH, COLON, COMMA, OPEN, CLOSE, ZERO] = encoder.encode('"\\:,{}0');

/**
 * A growing buffer of JSON in UTF-8, as `JSON.stringify` would write it. Flat objects of numbers and plain text, which
 * nearly all events are, go in without a string being built.
 */
export class JsonBytes {
  length = 0;
  private bytes = new Uint8Array(0);

  /** Empties the buffer. */
  take(): Uint8Array {
    const taken = this.bytes.slice(0, this.length);
    this.length = 0;
    return taken;
  }

  raw(fragment: Uint8Array): void {
    this.reserve(fragment.length).set(fragment, this.length);
    this.length += fragment.length;
  }

  ascii(text: string): void {
    const bytes = this.reserve(text.length);
    const start = this.length;
    for (let k = 0; k < text.length; k++) bytes[start + k] = text.charCodeAt(k);
    this.length += text.length;
  }

  /** A whole number from 0 up. */
  count(value: number): void {
    if (value >= 1e9) {
      this.ascii(String(value));
      return;
    }
    const bytes = this.reserve(9);
    let rest = value | 0;
    let place = this.length + 1;
    for (let power = 10; power <= rest; power *= 10) place++;
    this.length = place;
    do {
      const tens = (rest / 10) | 0;
      bytes[--place] = ZERO + (rest - tens * 10);
      rest = tens;
    } while (rest > 0);
  }

  object(value: Readonly<Record<string, unknown>>): void {
    const start = this.length;
    if (value.constructor === Object && this.flatObject(value)) return;
    this.length = start;
    this.raw(encoder.encode(JSON.stringify(value)));
  }

  /** Returns false, having written a part, if the object is empty or not that simple. */
  private flatObject(value: Readonly<Record<string, unknown>>): boolean {
    let separator = OPEN;
    for (const key in value) {
      const member = value[key];
      if (!this.plainText(separator, key)) return false;
      if (typeof member === "string") {
        if (!this.plainText(COLON, member)) return false;
      } else if (Number.isFinite(member)) this.ascii(`:${member}`);
      else return false;
      separator = COMMA;
    }
    this.reserve(1)[this.length++] = CLOSE;
    return separator === COMMA;
  }

  private plainText(before: number, text: string): boolean {
    const bytes = this.reserve(text.length + 3);
    let place = this.length;
    bytes[place++] = before;
    bytes[place++] = QUOTE;
    for (let k = 0; k < text.length; k++) {
      const code = text.charCodeAt(k);
      if (code < 0x20 || code > 0x7e || code === QUOTE || code === BACKSLASH) return false;
      bytes[place++] = code;
    }
    bytes[place++] = QUOTE;
    this.length = place;
    return true;
  }

  private reserve(count: number): Uint8Array {
    if (this.length + count > this.bytes.length) this.grow(count);
    return this.bytes;
  }

  private grow(count: number): void {
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.bytes);
    this.bytes = larger;
  }
}
