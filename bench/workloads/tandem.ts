import { stations } from "../models/stations.ts";

/** Ten stations of four servers. */
export default stations(10, 4, 2);
