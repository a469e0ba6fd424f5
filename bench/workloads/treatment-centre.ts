import { pythonPeer } from "../contestants.ts";
import { example } from "../models/example.ts";
import { finalValue, mismatch, type Workload } from "../workload.ts";

/** How many patients without trauma go home in a day: the mean of 10,000 days, and the standard deviation. */
const DISCHARGES = { mean: 147.45, std: 7.2 };

/** The size is the days, each a replication of its own. */
export default {
  unit: "patient",
  size: 1e4,
  quickSize: 200,
  target: 0.05,
  document: (days) =>
    example("treatment-centre", {
      replications: days,
      outputs: [
        { path: "patients.count", records: [{ type: "final" }] },
        { path: "home.count", records: [{ type: "final" }] },
        { path: "registration.waitTime", records: [{ type: "summary" }] },
        { path: "home.timeInSystem", records: [{ type: "summary" }] },
      ],
    }),
  answer: (results) => ({ work: finalValue(results, "patients.count"), check: finalValue(results, "home.count") }),
  verify: ({ check }, days) =>
    mismatch("the discharges a day", check, DISCHARGES.mean, 4 * DISCHARGES.std * Math.sqrt(1 / days + 1 / 1e4)),
  peers: [pythonPeer("SimPy", "treatment-centre-simpy.py", 0.025, (days) => [days])],
} satisfies Workload;
