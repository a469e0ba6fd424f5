import { epidemic } from "../models/epidemic.ts";

/** The epidemic at a size where memory matters. */
export default epidemic(1e6, 4);
