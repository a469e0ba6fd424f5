/** A binary heap. */
export class Heap<Item> {
  /** Undefined when the heap is empty. */
  first: Item | undefined = undefined;
  private items: Item[] = [];

  constructor(private readonly precedes: (a: Item, b: Item) => boolean) {}

  push(item: Item): void {
    const { items, precedes } = this;
    let position = items.length;
    items.push(item);
    while (position > 0 && precedes(item, items[(position - 1) >> 1])) {
      items[position] = items[(position - 1) >> 1];
      position = (position - 1) >> 1;
    }
    items[position] = item;
    if (position === 0) this.first = item;
  }

  /** Removes and returns the first. The heap must not be empty. */
  shift(): Item {
    const { items, precedes } = this;
    const first = items[0];
    const last = items.pop() as Item;
    let position = 0;
    for (let child = 1; child < items.length; child = 2 * position + 1) {
      if (child + 1 < items.length && precedes(items[child + 1], items[child])) child++;
      if (precedes(last, items[child])) break;
      items[position] = items[child];
      position = child;
    }
    if (items.length > 0) items[position] = last;
    this.first = items.length > 0 ? items[0] : undefined;
    return first;
  }

  /** Empties the heap, and returns its items in no order. */
  takeAll(): Item[] {
    const { items } = this;
    this.items = [];
    this.first = undefined;
    return items;
  }
}
