// The page of records.

import { create, settings } from "./app.js";
import { dragEnds } from "./controls.js";
import { arm, banner, search } from "./hazards.js";
import { drawInNewNodes, list } from "./list.js";

/** @type {import("./hazards.js").Hazard[]} */
const hazards = settings.hazards;

const host = create("main", { style: `margin-top: ${settings.below_the_fold ? 1500 : 0}px; overflow-anchor: none` });
const root = settings.shadow ? host.attachShadow({ mode: "open" }) : host;
root.append(create("header", {}, search, ...dragEnds()), banner, list);
document.body.append(host);

if (!hazards.some((hazard) => hazard.change === "arrive")) drawInNewNodes();
hazards.forEach(arm);
