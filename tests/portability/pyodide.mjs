// Plays the tour in Pyodide: node pyodide.mjs GAME SAVES_TO_WRITE SAVES_TO_READ
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
for (const [index, place] of ["/game", "/write", "/read"].entries()) {
  pyodide.mountNodeFS(place, process.argv[2 + index]);
}
try {
  await pyodide.runPythonAsync(`
import sys, warnings
from pathlib import Path

warnings.simplefilter("error")
sys.path.insert(0, "/game")
import tour
await tour.play(Path("/write"), Path("/read"))
`);
} catch (error) {
  // Left uncaught, the traceback would be buried under Pyodide's minified source.
  console.error(error.message);
  process.exitCode = 1;
}
