// An agent that does each task by its script. Where it cannot, it throws, and so claims nothing.

import { SCRIPTS, connect } from "./tasks.js";

const { browser, page, task, inputs } = await connect();
await SCRIPTS[task](page, inputs);
await browser.close();
