import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dist, expr, loadModel, ModelBuilder, runExperiment, steps } from "../../dist/index.js";

const standard = process.env.OSDL_STANDARD;
if (!standard) throw new Error("Set OSDL_STANDARD to the folder that holds the standard's data.");

function queue() {
  const model = new ModelBuilder("mm1-queue");
  const arrivals = model.add("des.source", "arrivals", { interarrival: dist.exponential({ rate: 0.9 }) });
  const waiting = model.add("des.queue", "waiting");
  const teller = model.add("des.server", "teller", { serviceTime: dist.exponential({ rate: 1 }) });
  model.chain(arrivals, waiting, teller, model.add("des.sink", "done"));
  const outputs = [waiting.state.length.summary(), teller.state.utilization.summary()];
  model.experiment("baseline", { duration: 10_000, replications: 30, seed: 7, outputs });
  return model;
}

function epidemic() {
  const model = new ModelBuilder("sir-epidemic", { time: { unit: "days", integration: { dt: 0.25 } } });
  const population = model.parameter("population", 1000);
  const initialInfected = model.parameter("initialInfected", 10);
  const beta = model.parameter("beta", 0.3);
  const gamma = model.parameter("gamma", 0.1);
  const stock = (id, initial) => model.add("sd.stock", id, { initial, nonNegative: true });
  const susceptible = stock("susceptible", expr`${population} - ${initialInfected}`);
  const infected = stock("infected", initialInfected);
  const recovered = stock("recovered", 0);
  const [s, i, r] = [susceptible, infected, recovered].map(({ state }) => state.value);
  const infection = model.add("sd.flow", "infection", { rate: expr`${beta} * ${s} * ${i} / ${population}` });
  const recovery = model.add("sd.flow", "recovery", { rate: expr`${gamma} * ${i}` });
  model.chain(susceptible, infection, infected, recovery, recovered);
  model.experiment("baseline", { duration: 160, outputs: [s, i, r].map((level) => level.timeseries(1).summary()) });
  model.experiment("beta-sweep", {
    duration: 160,
    sweep: [beta.sweep(steps(0.2, 0.5, 0.1))],
    outputs: [i.summary("max").as("peakInfected"), r.final().as("totalRecovered")],
  });
  return model;
}

function clinic() {
  const model = new ModelBuilder("clinic-hybrid", { time: { unit: "hours", integration: { dt: 0.1 } } });
  const size = model.parameter("nPatients", 500);
  const sicknessRate = model.parameter("sicknessRate", 0.005);
  const treatmentTime = model.parameter("treatmentTime", 0.75);
  const baseDoctors = model.parameter("baseDoctors", 3);
  const fatigueGain = model.parameter("fatigueGain", 0.05);
  const fatigueRecovery = model.parameter("fatigueRecovery", 0.1);
  const countVisit = { type: "set", target: "visits", value: expr`visits + 1` };
  const patients = model.add("abm.population", "patients", {
    size,
    agent: {
      attributes: [{ name: "visits" }],
      behavior: {
        initial: "well",
        states: [{ id: "well" }, { id: "sick", onEnter: [{ type: "depart", port: "out" }] }, { id: "recovering" }],
        transitions: [
          { from: "well", to: "sick", trigger: { type: "rate", rate: sicknessRate } },
          { from: "sick", to: "recovering", trigger: { type: "arrive", port: "in" }, actions: [countVisit] },
          { from: "recovering", to: "well", trigger: { type: "timeout", delay: 48 } },
        ],
      },
    },
  });
  const triage = model.add("des.queue", "triage");
  const doctors = model.add("des.server", "doctors", {
    serviceTime: dist.exponential({ mean: treatmentTime }),
    capacity: model.forward("sd.auxiliary", "effectiveDoctors").state.value,
  });
  const fatigue = model.add("sd.stock", "fatigue", { initial: 0, min: 0, max: 1 });
  const level = fatigue.state.value;
  const tiring = model.add("sd.flow", "tiring", { rate: expr`${fatigueGain} * ${doctors.state.utilization}` });
  const resting = model.add("sd.flow", "resting", { rate: expr`${fatigueRecovery} * ${level}` });
  model.add("sd.auxiliary", "effectiveDoctors", { value: expr`max(1, round(${baseDoctors} * (1 - 0.5 * ${level})))` });
  model.chain(patients, triage, doctors, patients);
  model.chain(tiring, fatigue, resting);
  model.experiment("one-week", {
    duration: 168,
    warmup: 24,
    replications: 10,
    seed: 42,
    outputs: [
      triage.state.length.timeseries(1).summary(),
      doctors.state.utilization.summary("mean", "max"),
      level.timeseries(1).summary(),
      patients.state.inState.sick.summary(),
    ],
  });
  return model;
}

test.each([queue, epidemic, clinic].map((create) => create().build()))(
  "the builder's $model.name gives the results of the standard's example, bit for bit",
  (document) => {
    const original = loadModel(readFileSync(join(standard, `examples/${document.model.name}.osdl.json`), "utf8"));
    const rebuilt = loadModel(JSON.stringify(document));
    expect([...original.warnings, ...rebuilt.warnings]).toEqual([]);
    for (const { name } of original.document.experiments) {
      const [expected, actual] = [original, rebuilt].map((model) => runExperiment(model.experiment(name)));
      expect(actual.status).toBe("completed");
      expect(actual.scenarios).toStrictEqual(expected.scenarios);
    }
  },
);
