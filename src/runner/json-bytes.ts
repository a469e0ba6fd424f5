const encoder = new TextEncoder();
const [QUOTE, BACKSLASH, ZERO] = encoder.encode('"\\0');
const WORD = Float64Array.BYTES_PER_ELEMENT;

/**
 * Text that is written many times. It is copied eight bytes at a time, which for so little is quicker than a call to
 * `set`. No eight bytes of UTF-8 spell a NaN, the only number whose bits a copy might change.
 */
export class Fragment {
  readonly length: number;
  readonly words: number[] = [];

  constructor(text: string) {
    const bytes = encoder.encode(text + " ".repeat(WORD));
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    this.length = bytes.length - WORD;
    for (let start = 0; start < this.length; start += WORD) this.words.push(view.getFloat64(start, true));
  }
}

/** A growing buffer of JSON in UTF-8. Counts and plain text, which nearly all values are, go in without a string being built. */
export class JsonBytes {
  length = 0;
  private bytes = new Uint8Array(0);
  private view = new DataView(this.bytes.buffer);

  /** Empties the buffer. */
  take(): Uint8Array {
    const taken = this.bytes.slice(0, this.length);
    this.length = 0;
    return taken;
  }

  fragment({ words, length }: Fragment): void {
    this.reserve(length + WORD);
    const { view, length: start } = this;
    for (let k = 0; k < words.length; k++) view.setFloat64(start + k * WORD, words[k], true);
    this.length += length;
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

  /** Writes what `JSON.stringify` gives. */
  value(value: unknown): void {
    if (typeof value === "string" && this.plainText(value)) return;
    const text = JSON.stringify(value);
    if (typeof value === "number") this.ascii(text);
    else {
      const room = this.reserve(3 * text.length).subarray(this.length);
      this.length += encoder.encodeInto(text, room).written;
    }
  }

  /** Returns false, having added nothing, unless the text is ASCII that needs no escape. */
  private plainText(text: string): boolean {
    const bytes = this.reserve(text.length + 2);
    let place = this.length;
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
    this.view = new DataView(larger.buffer);
  }
}
