import { epidemic, flocc } from "../models/epidemic.ts";

export default { ...epidemic(1e5, 3), peers: [flocc] };
