/** The presenter's page on the app. */

import { supplyStreamlitsKatex } from "../streamlit/katex.js";
import { present } from "./served.js";

supplyStreamlitsKatex();
await present();
