// The page of one trace.

import { byId, dataOf } from "../elements.js";
import { showTrace } from "./viewer.js";

/** @type {Results.Trace} */
const trace = dataOf("trace");
document.title = `${trace.case.id} · teachreplay trace`;
showTrace(byId("viewer"), trace);
