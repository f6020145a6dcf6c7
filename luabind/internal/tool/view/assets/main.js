// Starts the page. Each panel's function wires its controls and returns what draws it.

import { agentPicker } from "./agents.js";
import { App } from "./app.js";
import { banners } from "./banners.js";
import { blackboard } from "./board.js";
import { listen } from "./connection.js";
import { controls } from "./controls.js";
import { group } from "./group.js";
import { inspector } from "./inspector.js";
import { bindKeys } from "./keys.js";
import { log } from "./log.js";
import { problems } from "./problems.js";
import { search } from "./search.js";
import { timeline } from "./timeline.js";
import { why } from "./why.js";

const app = new App();
app.panels = [controls, agentPicker, search, banners, problems, inspector, why, blackboard, group, log, timeline].map((panel) => panel(app));
bindKeys(app);
listen((news) => app.receive(news));
