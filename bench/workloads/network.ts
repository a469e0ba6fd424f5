import { stations } from "../models/stations.ts";

/** A hundred stations of four servers. */
export default stations(100, 4, 2.2);
