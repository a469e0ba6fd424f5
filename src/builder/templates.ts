import type { OsdlDocument } from "../document/types.ts";
import { ModelBuilder } from "./builder.ts";
import { dist } from "./distributions.ts";
import { expr } from "./terms.ts";

/** Small models to start from, by the library that each shows. */
export const templates: ReadonlyMap<string, () => OsdlDocument> = new Map([
  ["des", counter],
  ["sd", fishery],
  ["abm", epidemic],
  ["ops", clinic],
]);

function counter(): OsdlDocument {
  const model = new ModelBuilder("counter", {
    description: "Customers arrive at random, wait in one line and are served by the first free clerk.",
    time: { unit: "minutes" },
  });
  const arrivalRate = model.parameter("arrivalRate", { default: 0.5, unit: "per minute" });
  const clerks = model.parameter("clerks", { type: "integer", default: 2, min: 1 });
  const door = model.add("des.source", "door", { interarrival: dist.exponential({ rate: arrivalRate }) });
  const line = model.add("des.queue", "line");
  const desk = model.add("des.server", "desk", { serviceTime: dist.triangular(1, 3, 6), capacity: clerks });
  model.chain(door, line, desk, model.add("des.sink", "exit"));
  model.experiment("staffing", {
    description: "How long is the wait with two, three or four clerks?",
    duration: 2000,
    warmup: 200,
    replications: 20,
    seed: 1,
    sweep: [clerks.sweep([2, 3, 4])],
    outputs: [line.state.waitTime.summary("mean", "p95").as("wait"), desk.state.utilization.summary()],
  });
  return model.build();
}

function fishery(): OsdlDocument {
  const model = new ModelBuilder("fishery", {
    description: "A stock of fish grows toward what the lake can carry, and a share of it is caught each year.",
    time: { unit: "years", integration: { method: "rk4", dt: 0.25 } },
  });
  const growthRate = model.parameter("growthRate", { default: 0.4, unit: "per year" });
  const effort = model.parameter("effort", { default: 0.2, min: 0, unit: "per year" });
  const fish = model.add("sd.stock", "fish", { initial: 200, nonNegative: true });
  const level = fish.state.value;
  const room = model.add("sd.auxiliary", "room", { value: expr`1 - ${level} / 1000` });
  const growth = model.add("sd.flow", "growth", { rate: expr`${growthRate} * ${level} * ${room.state.value}` });
  const fishing = model.add("sd.flow", "fishing", { rate: expr`${effort} * ${level}` });
  model.chain(growth, fish, fishing);
  model.experiment("harvest", {
    description: "Which effort gives the largest lasting catch?",
    duration: 100,
    sweep: [effort.sweep([0.1, 0.2, 0.3])],
    outputs: [level.timeseries(1).final().as("fish"), fishing.state.rate.final().as("catch")],
  });
  return model.build();
}

function epidemic(): OsdlDocument {
  const model = new ModelBuilder("epidemic", {
    description: "People catch an infection from their neighbours in a network, and now and then from outside.",
    time: { unit: "days" },
  });
  const contactRate = model.parameter("contactRate", { default: 0.1, unit: "per day" });
  const people = model.add("abm.population", "people", {
    size: 1000,
    network: { topology: "smallWorld", k: 4, p: 0.1 },
    agent: {
      behavior: {
        initial: "well",
        states: [{ id: "well" }, { id: "sick" }, { id: "immune" }],
        transitions: [
          { from: "well", to: "sick", trigger: { type: "rate", rate: 0.0005 } },
          { from: "well", to: "sick", trigger: { type: "message", topic: "germs" } },
          {
            from: "sick",
            to: "sick",
            trigger: { type: "rate", rate: contactRate },
            actions: [{ type: "send", topic: "germs", to: "connected" }],
          },
          { from: "sick", to: "immune", trigger: { type: "rate", rate: 0.2 } },
        ],
      },
    },
  });
  const { sick, immune } = people.state.inState;
  model.experiment("contacts", {
    description: "How high is the peak at each rate of contact?",
    duration: 120,
    replications: 20,
    seed: 1,
    sweep: [contactRate.sweep([0.1, 0.2, 0.4])],
    outputs: [sick.summary("max").timeseries(1).as("sick"), immune.final().as("immune")],
  });
  return model.build();
}

function clinic(): OsdlDocument {
  const model = new ModelBuilder("clinic", {
    description: "Nurses both assess and treat patients. Urgent cases go first, and some patients give up waiting.",
    time: { unit: "minutes" },
  });
  const staff = model.parameter("staff", { type: "integer", default: 3, min: 1 });
  const nurses = model.add("ops.resource", "nurses", { capacity: staff });
  const door = model.add("ops.source", "door", { rate: 0.15, attributes: { urgent: dist.bernoulli(0.2) } });
  const common = { resources: { [nurses.id]: 1 }, priority: expr`urgent` };
  const triage = model.add("ops.station", "triage", {
    serviceTime: dist.triangular(2, 4, 9),
    patience: dist.uniform(20, 60),
    ...common,
  });
  const treatment = model.add("ops.station", "treatment", {
    serviceTime: dist.gamma({ shape: 3, scale: 4 }),
    ...common,
  });
  const home = model.add("ops.sink", "home", { classes: { urgent: "urgent", routine: "!urgent" } });
  model.chain(door, triage, treatment, home);
  model.chain(triage.ports.abandoned, model.add("ops.sink", "gaveUp"));
  model.experiment("staffing", {
    description: "How long does a visit take with three, four or five nurses?",
    duration: 6000,
    warmup: 600,
    replications: 20,
    seed: 1,
    sweep: [staff.sweep([3, 4, 5])],
    outputs: [
      home.state.timeInSystem.of("urgent").summary().as("urgentVisit"),
      home.state.timeInSystem.of("routine").summary().as("routineVisit"),
      triage.state.abandonedShare.summary().as("gaveUp"),
      nurses.state.utilization.summary(),
    ],
  });
  return model.build();
}
