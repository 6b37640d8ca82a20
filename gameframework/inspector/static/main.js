// Joins the panes to the game, and runs the bar at the top.

import { byId, count, patch, seconds } from "./dom.js";
import { Poller, Refusal, ask, command, connect } from "./game.js";
import { List } from "./list.js";
import { MachinePane } from "./machine.js";

const STALL_MS = 2000;
const PROBLEM_MS = 8000;
const LINKS = {
  live: ["Live"],
  paused: ["Paused"],
  stalled: ["No frames", "The game is running no frames. It may be loading, or at a breakpoint."],
  lost: ["Disconnected", "The connection to the game is lost. This page will keep trying."],
  ended: ["Ended", "The game has shut down. This page comes back if it runs at this address again."],
  replaced: ["Disconnected", "Another game runs here now. Open the address that it printed."],
};

let run = null;
let chosen = 0;
let isPaused = false;
let nameToFind = new URLSearchParams(location.hash.slice(1)).get("machine");
let stallTimer, problemTimer;

const list = new List(() => census.refresh(), choose);
const pane = new MachinePane((target) => send("force", target));
const census = new Poller("machines", 200, () => list.filter, showCensus, showProblem);
const detail = new Poller("machine", 80, () => ({ id: chosen }), showDetail, showProblem);

function choose({ id, name }) {
  chosen = id;
  nameToFind = null;
  history.replaceState(null, "", `#${new URLSearchParams({ machine: name })}`);
  list.mark(id);
  detail.refresh();
}

function showCensus(answer) {
  list.show(answer);
  if (nameToFind) find(nameToFind, answer.rows);
}

/** Numbers last for one run of the game, so after a reload or a restart go by the name. */
async function find(name, shown) {
  nameToFind = null;
  const named = (rows) => rows.find((row) => row.name === name);
  const search = () => ask("machines", { text: name }).catch(() => ({ rows: [] }));
  const row = named(shown) ?? named((await search()).rows);
  if (row && !chosen) choose(row);
}

function showDetail({ frame, seconds: time, paused, recording, machine }) {
  isPaused = paused;
  showLink(paused ? "paused" : "live");
  expectAnswer();
  patch(byId("clock"), `frame ${count(frame)} · ${seconds(time)}`);
  patch(byId("pause-label"), paused ? "Resume" : "Pause");
  pane.show(machine, recording);
}

function expectAnswer() {
  clearTimeout(stallTimer);
  stallTimer = setTimeout(() => document.hidden || showLink("stalled"), STALL_MS);
}

function showLink(link) {
  if (document.body.dataset.link === link) return;
  const [label, warning] = LINKS[link];
  document.body.dataset.link = link;
  patch(byId("link"), label);
  patch(byId("banner"), warning);
  byId("banner").hidden = !warning;
  byId("pause").disabled = byId("step").disabled = Boolean(warning);
}

function showProblem(text) {
  patch(byId("problem"), text);
  byId("problem").hidden = false;
  clearTimeout(problemTimer);
  problemTimer = setTimeout(() => (byId("problem").hidden = true), PROBLEM_MS);
}

async function send(name, query) {
  try {
    await command(name, query);
  } catch (error) {
    showProblem(error instanceof Refusal ? error.message : "The game could not be reached.");
  }
  detail.refresh();
  census.refresh();
}

function onGreeting(greeting) {
  if (run && run !== greeting.run) {
    chosen = 0;
    nameToFind = new URLSearchParams(location.hash.slice(1)).get("machine");
    list.forget();
    list.mark(0);
    pane.forget();
  }
  run = greeting.run;
  patch(byId("title"), greeting.title);
  document.title = [greeting.title, "Inspector"].filter(Boolean).join(" · ");
  expectAnswer();
  census.start();
  detail.start();
}

function onLoss(link) {
  census.stop();
  detail.stop();
  clearTimeout(stallTimer);
  showLink(link);
}

byId("pause").onclick = () => send(isPaused ? "resume" : "pause");
byId("step").onclick = () => send("step");
document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") byId("problem").hidden = true;
  if (event.target.matches("input, select")) return;
  if (event.key.toLowerCase() === "p") byId("pause").click();
  else if (event.key === ".") byId("step").click();
  else if (event.key === "/") byId("filter").select();
  else return;
  event.preventDefault();
};

connect(onGreeting, onLoss);
