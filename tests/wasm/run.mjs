/** node run.mjs FOLDER: runs the Python on standard input in the Pyodide that FOLDER holds. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/lib/python3.14/site-packages", join(folder, "site-packages"));
pyodide.mountNodeFS("/testing", join(folder, "testing"));
try {
  pyodide.runPython(readFileSync(0, "utf8"));
} catch (error) {
  // Left uncaught, it would come with a screenful of Pyodide's minified source.
  console.error(String(error));
  process.exit(1);
}
