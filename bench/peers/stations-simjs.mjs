// Stations in series in simjs: stations-simjs.mjs STATIONS SERVERS SERVICES
import { timed } from "../timed.ts";

// simjs exports nothing: it only sets a property of the browser's window.
globalThis.window = {};
await import("simjs");
const { Entity, Facility, Random, Sim } = window.Sim;

const [count, servers, services] = process.argv.slice(2).map(Number);
const rate = 0.9 * servers;
const random = new Random(1);
const stations = Array.from({ length: count }, () => new Facility("station", Facility.FCFS, servers));
let work = 0;

class Customers extends Entity {
  start() {
    this.setTimer(random.exponential(rate)).done(() => {
      this.visit(0);
      this.start();
    });
  }

  visit(station) {
    this.useFacility(stations[station], random.exponential(1)).done(() => {
      work++;
      if (station + 1 < count) this.visit(station + 1);
    });
  }
}

const sim = new Sim();
sim.addEntity(Customers);
const [, seconds] = timed(() => sim.simulate(services / count / rate));
console.log(JSON.stringify({ work, seconds, check: stations[0].queueStats().sizeSeries.average() }));
