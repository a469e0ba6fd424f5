import { stations } from "../models/stations.ts";

/** One queue and one server. */
export default stations(1, 1, 2.8);
