import { pick, weightedPick } from "./values.ts";

function source(context, { interarrival, entityType = context.id, limit }) {
  let count = 0;
  return {
    start() {
      context.publish({ count, held: 0 });
      context.after(interarrival);
    },
    timer() {
      context.publish({ count: ++count });
      context.send(context.create(entityType));
    },
    delivered() {
      context.publish({ held: 0 });
      if (count !== limit) context.after(interarrival);
    },
    blocked: () => context.publish({ held: 1 }),
  };
}

function queue(context, { discipline, capacity, priority }) {
  /** In order of release, with the entity on offer among them. */
  let line = [];
  let arrivals = 0;
  let transfer = null;
  const offer = () => {
    if (!transfer && line.length > 0) transfer = context.send(line[0].entity);
    else if (transfer?.isBlocked && line[0].entity !== transfer.entity)
      transfer = context.replace(transfer, line[0].entity);
  };
  return {
    start: () => context.publish({ length: 0 }),
    receive(entity) {
      if (line.length >= capacity) return false;
      const rank = discipline === "lifo" ? ++arrivals : context.value({ expr: priority ?? "0" });
      line.push({ entity, rank, entered: context.now() });
      line.sort((a, b) => b.rank - a.rank);
      context.publish({ length: line.length });
      offer();
      return true;
    },
    blocked: offer,
    delivered({ entity }) {
      const leaving = line.find((each) => each.entity === entity);
      line = line.filter((each) => each !== leaving);
      transfer = null;
      context.publish({ waitTime: context.now() - leaving.entered, length: line.length });
      if (capacity) context.reportReady();
      offer();
    },
  };
}

function server(context, { serviceTime, capacity = 1 }) {
  let busy = 0;
  let held = 0;
  let slots = 0;
  const utilization = () => Math.min(busy / slots, 1);
  const evaluateCapacity = () => {
    const before = slots;
    slots = Math.max(Math.floor(context.value(capacity)), 1);
    if (before === 0 || slots === before) return;
    context.publish({ utilization: utilization() });
    if (slots > before) context.reportReady();
  };
  return {
    watched: capacity.expr,
    inputsChanged: evaluateCapacity,
    start: () => context.publish({ busy, utilization: 0, held }),
    receive(entity) {
      evaluateCapacity();
      if (busy >= slots) return false;
      busy++;
      context.after(serviceTime, entity);
      context.publish({ busy, utilization: utilization(), held });
      return true;
    },
    timer(entity) {
      evaluateCapacity();
      busy--;
      context.send(entity);
      context.publish({ busy, utilization: utilization(), held });
      context.reportReady();
    },
    blocked: () => context.publish({ held: ++held }),
    delivered: ({ isBlocked }) => isBlocked && context.publish({ held: --held }),
  };
}

function delay(context, { duration }) {
  let inTransit = 0;
  return {
    start: () => context.publish({ inTransit }),
    receive(entity) {
      context.after(duration, entity);
      context.publish({ inTransit: ++inTransit });
      return true;
    },
    timer: (entity) => context.send(entity),
    delivered: () => context.publish({ inTransit: --inTransit }),
  };
}

function router(context, { policy = "random", weights, conditions }) {
  const { targets, stream } = context;
  const buffer = [];
  let count = 0;
  const choose = {
    random: () => (weights ? weightedPick(stream, weights) : pick(stream, targets.length)),
    roundRobin: () => count % targets.length,
    shortestQueue() {
      const lengths = targets.map((target) => context.read(`${target}.length`));
      return lengths.indexOf(Math.min(...lengths));
    },
    conditional: () =>
      conditions.findIndex((expr, index) => context.value({ expr }) !== 0 || index === targets.length - 1),
  }[policy];
  return {
    start: () => context.publish({ count, held: 0 }),
    receive(entity) {
      context.publish({ held: buffer.push(entity) });
      if (buffer.length === 1) context.send(entity, choose());
      return true;
    },
    delivered() {
      buffer.shift();
      context.publish({ count: ++count, held: buffer.length });
      if (buffer.length > 0) context.send(buffer[0], choose());
    },
  };
}

function sink(context) {
  let count = 0;
  return {
    start: () => context.publish({ count }),
    receive(entity) {
      context.publish({ count: ++count });
      context.dispose(entity);
      return true;
    },
  };
}

export const des = Object.fromEntries(
  [source, queue, server, delay, router, sink].map((type) => [`des.${type.name}`, type]),
);
