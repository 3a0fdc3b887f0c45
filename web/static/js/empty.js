// A phone with no match: all that there is to do is wait for one to begin or end.

import { follow } from "./live.js";

follow(() => {});
