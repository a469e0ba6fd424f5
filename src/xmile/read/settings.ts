import { decimalFraction, nearest } from "../../numerics/fraction.ts";
import { type Findings, Refusal } from "../findings.ts";
import { isTrue, type Tag } from "./xml.ts";

export interface Settings {
  start: number;
  stop: number;
  dt: number;
  saveInterval: number;
  method: "euler" | "rk4";
  timeUnits: string | undefined;
  /** Vensim's exports keep its own rules for INT, MOD, NOT, STEP, DELAY, TREND and subranges. */
  vensim: boolean;
}

export function readSettings(root: Tag, model: Tag, findings: Findings): Settings {
  const specs = model.first("sim_specs") ?? root.first("sim_specs");
  const stopTag = specs?.first("stop");
  if (!specs || !stopTag)
    throw new Refusal("structure", (specs ?? root).at, "the file needs <sim_specs> with a <stop>");
  const start = specs.first("start")?.number() ?? 0;
  const stop = stopTag.number();
  if (stop < start) throw new Refusal("structure", stopTag.at, `the run stops at ${stop}, but starts at ${start}`);
  const dt = readStep(specs.first("dt")) ?? 1;
  if (stop === start) findings.warn(stopTag.at, "the run stops as it starts; an OSDL run cannot, so it takes one step");
  if ((stop - start) / dt >= Number.MAX_SAFE_INTEGER) {
    throw new Refusal("too-large", specs.at, `the run takes more than 2^53 steps of ${dt}`, "raise <dt>");
  }
  const saved = specs.attribute("isee:save_interval");
  const saveInterval = saved ? specs.number(saved) : (readStep(specs.first("save_step")) ?? dt);
  const makers = [...root.within("header", "product"), ...root.within("header", "vendor")]
    .map(({ text }) => text)
    .join();
  const vensim = /vensim|ventana/i.test(makers);
  return {
    start,
    stop,
    dt,
    saveInterval: Math.max(saveInterval, dt),
    method: readMethod(specs, vensim && !/xmutil/i.test(makers), findings),
    timeUnits: specs.attribute("time_units")?.trim() || undefined,
    vensim,
  };
}

/** What OSDL's clock, which starts at 0, shows at the model's `time`. Worked in decimal, like the time grid. */
export function clockAt(time: number, { start }: Settings): number {
  if (time === start) return 0;
  const [timeTop, timeBottom] = decimalFraction(time);
  const [startTop, startBottom] = decimalFraction(start);
  return nearest([timeTop * startBottom - startTop * timeBottom, timeBottom * startBottom]);
}

function readStep(tag: Tag | undefined): number | undefined {
  if (!tag) return undefined;
  const [top, bottom = 1] = tag.text.split("/").map((part) => tag.number(part));
  const step = isTrue(tag.attribute("reciprocal")) ? bottom / top : top / bottom;
  if (step > 0 && Number.isFinite(step)) return step;
  throw new Refusal("structure", tag.at, `<${tag.name}> must be above 0`);
}

/** The attribute may list methods to fall back on. */
function readMethod(specs: Tag, fromVensim: boolean, findings: Findings): Settings["method"] {
  const asked = specs.attribute("method")?.trim() || "euler";
  // Vensim writes RK4 even for models where nobody chose a method.
  if (fromVensim && asked === "RK4") {
    const cause = "RK4 in Vensim's own export is read as Euler, which is Vensim's default";
    findings.warn(specs.at, `${cause}; if you chose RK4 there, set \`time.integration.method\` to "rk4"`);
    return "euler";
  }
  const methods = asked.toLowerCase().split(/\s*,\s*/);
  const known = methods.find((method) => method === "euler" || method === "rk4");
  if (known) return known;
  if (!methods.some((method) => method.startsWith("rk"))) {
    throw new Refusal("unsupported", specs.at, `there is no integration method "${asked}"`, "use Euler or RK4");
  }
  findings.warn(specs.at, `the integration method "${asked}" is replaced by RK4 with a fixed step`);
  return "rk4";
}
