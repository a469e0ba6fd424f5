import { nodePeer, pythonPeer } from "../contestants.ts";
import { finalValue, mismatch, statistic, type Workload } from "../workload.ts";
import { exponential, line } from "./line.ts";

const LOAD = 0.9;
/** The variance of a queue's mean length, times the arrivals that it is taken over: exact for one server, near for more. */
const VARIANCE = (2 * LOAD ** 2 * (1 + LOAD)) / (1 - LOAD) ** 4;

/** Stations in series, each a queue and exponential servers of rate 1 at 90% load. The size is the services in all. */
export function stations(count: number, servers: number, target: number): Workload {
  const rate = LOAD * servers;
  const steps = Array.from({ length: count }, (_, station) => [
    { id: `queue${station}`, type: "des.queue" },
    { id: `server${station}`, type: "des.server", params: { capacity: servers, serviceTime: exponential(1) } },
  ]).flat();
  const args = (services: number): number[] => [count, servers, services];
  return {
    unit: "service",
    size: 5e6,
    quickSize: 1e6,
    target,
    document: (services) => line({ interarrival: exponential(rate) }, steps, "queue0.length", services / count / rate),
    // This leaves out the services of entities still on their way, which errs against the engine.
    answer: (results) => ({
      work: finalValue(results, "done.count") * count,
      check: statistic(results, "queue0.length", "mean"),
    }),
    verify: ({ work, check }, services) => {
      const arrivals = services / count;
      const onTheirWay = count * (meanQueueLength(servers) + rate);
      return (
        mismatch("the throughput", work / count, arrivals, 4 * Math.sqrt(arrivals) + 2 * onTheirWay) ??
        mismatch("the first queue's mean length", check, meanQueueLength(servers), 3 * Math.sqrt(VARIANCE / arrivals))
      );
    },
    yardstick: (services) => ["queues", ...args(services)],
    peers: [nodePeer("simjs", "stations-simjs.mjs", 0.2, args), pythonPeer("SimPy", "stations-simpy.py", 0.1, args)],
  };
}

/** By Erlang's C formula, reached through the recurrence for his B formula. */
function meanQueueLength(servers: number): number {
  let blocking = 1;
  for (let n = 1; n <= servers; n++) blocking = (LOAD * servers * blocking) / (n + LOAD * servers * blocking);
  const waiting = blocking / (1 - LOAD * (1 - blocking));
  return (waiting * LOAD) / (1 - LOAD);
}
