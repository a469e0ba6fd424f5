import { Stream } from "../../../src/random/stream.ts";
import { des } from "./des.ts";
import { gridPoint, Recorder } from "./recorders.ts";
import { compile, namesIn, sample } from "./values.ts";

/** The dispatch rules at their plainest, to compare the engine with. The calendar is one sorted list. */
export class ReferenceRun {
  time = 0;
  calendar = [];
  state = new Map();
  changed = new Set();
  trace = [];
  transfers = [];
  sent = 0;
  entities = 0;
  percent = 0;

  constructor({ model, experiments: [experiment] }, parameters, seed, types = des) {
    Object.assign(this, { model, experiment, parameters, seed, warmup: experiment.warmup ?? 0 });
    this.dt = model.time?.integration?.dt ?? 1;
    this.recorders = experiment.outputs.map((output) => new Recorder(output));
    this.components = new Map(
      model.components.map(({ id, type, params = {} }) => [id, types[type](this.contextOf(id), params)]),
    );
  }

  run() {
    this.emit("sim.started", "kernel", { model: this.model.name, duration: this.experiment.duration, seed: this.seed });
    this.start();
    let reason = null;
    while (!reason) reason = this.step();
    this.emit("sim.completed", "kernel", { reason });
    const collect = (partOf) =>
      Object.fromEntries(this.recorders.map((each) => [each.name, partOf(each)]).filter(([, value]) => value));
    return {
      seed: this.seed,
      status: "completed",
      reason,
      finalTime: this.time,
      results: collect((each) => each.results(this.time, this.state.get(each.path))),
      tallies: collect((each) => each.tally()),
      trace: this.trace,
    };
  }

  start() {
    for (const id of this.components.keys()) this.call(id, "start");
    if (this.warmup > 0) this.schedule(this.warmup, () => this.activate());
    else this.activate();
    for (const recorder of this.recorders) if (recorder.interval) this.scheduleSample(recorder, 0);
    if (this.hasBoundaries()) this.scheduleBoundary(0);
  }

  step() {
    const { duration, stopWhen } = this.experiment;
    if (this.calendar.length === 0) return "quiescent";
    if (this.calendar[0].time > duration) {
      this.time = duration;
      return "endTime";
    }
    const { time, action } = this.calendar.shift();
    this.time = time;
    action();
    const changed = this.changed;
    this.changed = new Set();
    for (const id of this.components.keys())
      if (this.watchedBy(id).some((name) => changed.has(name))) this.call(id, "inputsChanged");
    const percent = Math.floor((time / duration) * 100);
    if (percent > this.percent) {
      this.percent = percent;
      this.emit("sim.progress", "kernel", { progress: time / duration });
    }
    return stopWhen && this.evaluate(stopWhen) !== 0 ? "condition" : undefined;
  }

  schedule(time, action, isBoundary = false) {
    const entry = { time, action, isBoundary };
    this.calendar.push(entry);
    this.calendar.sort((a, b) => a.time - b.time || a.isBoundary - b.isBoundary);
    return entry;
  }

  watchedBy(id) {
    return namesIn(this.components.get(id).watched ?? "");
  }

  hasBoundaries() {
    return [...this.components.keys()].some((id) => this.watchedBy(id).includes("time"));
  }

  scheduleBoundary(index) {
    this.schedule(gridPoint(0, this.dt, index), () => this.boundary(index), true);
  }

  boundary(index) {
    this.changed.add("time");
    this.scheduleBoundary(index + 1);
  }

  activate(recorders = this.recorders) {
    for (const recorder of recorders) recorder.activate(this.time, this.state.get(recorder.path));
  }

  scheduleSample(recorder, index) {
    this.schedule(gridPoint(this.warmup, recorder.interval, index), () => this.takeSample(recorder, index));
  }

  takeSample(recorder, index) {
    const value = this.state.get(recorder.path);
    if (value !== undefined) recorder.addPoint(this.time, value);
    this.emit("metric.updated", "kernel", { name: recorder.name, value: value ?? null });
    this.scheduleSample(recorder, index + 1);
  }

  emit(type, source, payload) {
    this.trace.push({ seq: this.trace.length + 1, time: this.time, type, source, payload });
  }

  /** One callback. Its state changes reach the trace as it makes them, and its own events after those. */
  call(id, callback, argument?) {
    this.ownEvents = [];
    const answer = this.components.get(id)[callback]?.(argument);
    for (const [type, payload] of this.ownEvents) this.emit(type, id, payload);
    return answer;
  }

  publish(id, name, value) {
    const path = `${id}.${name}`;
    const recorders = this.recorders.filter((each) => each.path === path && each.isActive);
    for (const recorder of recorders) recorder.publications.push(value);
    if (this.state.get(path) === value) return;
    this.state.set(path, value);
    this.changed.add(path);
    for (const recorder of recorders) {
      recorder.observe(this.time, value);
      for (const _ of recorder.onChange) this.emit("metric.updated", id, { name: recorder.name, value });
    }
    this.emit("state.changed", id, { path, value });
  }

  read(name) {
    return this.parameters[name] ?? this.state.get(name) ?? 0;
  }

  evaluate(source) {
    return Number(compile(source)((name) => this.read(name), this.time));
  }

  send(from, to, entity, place = this.sent++) {
    const transfer = { from, to, entity, place, isBlocked: false };
    this.transfers.push(transfer);
    this.schedule(this.time, () => {
      if (this.offer(transfer)) return;
      transfer.isBlocked = true;
      this.call(from, "blocked", transfer);
    });
    return transfer;
  }

  withdraw(transfer) {
    this.transfers = this.transfers.filter((each) => each !== transfer);
  }

  offer(transfer) {
    const { from, to, entity } = transfer;
    if (!this.call(to, "receive", entity)) return false;
    this.withdraw(transfer);
    this.emit("entity.moved", to, { entityId: entity, from, to });
    this.call(from, "delivered", transfer);
    return true;
  }

  reportReady(id) {
    const oldest = () =>
      this.transfers.filter(({ to, isBlocked }) => to === id && isBlocked).sort((a, b) => a.place - b.place)[0];
    this.schedule(this.time, () => {
      if (oldest() && this.offer(oldest()) && oldest()) this.reportReady(id);
    });
  }

  contextOf(id) {
    const stream = new Stream(this.seed, id);
    const targets = this.model.connections.filter(({ from }) => from === `${id}.out`).map(({ to }) => to.split(".")[0]);
    const value = (given) => sample(given, (source) => this.evaluate(source), stream);
    return {
      id,
      targets,
      stream,
      value,
      now: () => this.time,
      read: (path) => this.read(path),
      publish: (values) => {
        for (const [name, each] of Object.entries(values)) this.publish(id, name, each);
      },
      after: (delay, entity?) =>
        this.schedule(this.time + Math.max(value(delay), 0), () => this.call(id, "timer", entity)),
      send: (entity, route = 0) => this.send(id, targets[route], entity),
      replace: (transfer, entity) => {
        this.withdraw(transfer);
        return this.send(id, transfer.to, entity, transfer.place);
      },
      reportReady: () => this.reportReady(id),
      create: (entityType) => {
        const entityId = `${entityType}#${++this.entities}`;
        this.ownEvents.push(["entity.created", { entityId, entityType, at: id }]);
        return entityId;
      },
      dispose: (entityId) => this.ownEvents.push(["entity.disposed", { entityId, at: id }]),
    };
  }
}
