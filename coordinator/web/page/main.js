// Each of these keeps its own part of the page up to date.

import "./lookup.js";
import "./map.js";
import "./overview.js";
import "./throughput.js";
