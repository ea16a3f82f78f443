/** The presenter's page on the static site. Python is fetched only when a scene needs it. */

import { keepForOffline } from "../site/supplies.js";
import { present } from "./served.js";

await present();
keepForOffline();
