/** node wasm.mjs FOLDER: runs the Python on standard input in Pyodide, with FOLDER's packages. */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const folder = process.argv[2];
const { loadPyodide } = createRequire(join(folder, "/"))("pyodide");
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/packages", folder);
pyodide.runPython("import sys; sys.path.insert(0, '/packages')");
pyodide.runPython(readFileSync(0, "utf8"));
