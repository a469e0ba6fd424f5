// The epidemic in flocc, event by event on its priority scheduler: epidemic-flocc.mjs AGENTS
import { createRequire } from "node:module";
import { timed } from "../timed.ts";

const { Agent, Environment, PriorityScheduler } = createRequire(import.meta.url)("flocc");

const size = Number(process.argv[2]);
const scheduler = new PriorityScheduler();
const environment = new Environment({ scheduler });
let infections = 0;

function wait(agent) {
  agent.scheduleIn(-Math.log(1 - Math.random()) / 1.6);
}

function infect(agent) {
  agent.set("touched", true);
  infections++;
  wait(agent);
}

function tick(agent) {
  if (Math.random() * 1.6 < 1) return;
  wait(agent);
  for (const neighbour of agent.get("neighbours")) if (!neighbour.get("touched")) infect(neighbour);
}

const [, seconds] = timed(() => {
  // flocc's own Network keeps a matrix of all pairs, which would not fit in memory, so each agent lists its neighbours.
  const agents = Array.from({ length: size }, () => new Agent({ tick, touched: false, neighbours: [] }));
  agents.forEach((agent, index) => {
    environment.addAgent(agent);
    scheduler.unschedule(agent);
    for (let step = 1; step <= 5; step++) {
      const other = agents[Math.random() < 0.1 ? Math.floor(Math.random() * size) : (index + step) % size];
      agent.get("neighbours").push(other);
      other.get("neighbours").push(agent);
    }
  });
  for (const agent of agents) if (Math.random() < 0.001) infect(agent);
  while (environment.tickNext() !== null);
});
console.log(JSON.stringify({ work: 2 * infections, seconds, check: infections / size }));
