// Joins the panes to the game, and runs the bar at the top.

import { byId, count, patch, seconds } from "./dom.js";
import { clearMessages } from "./forms.js";
import { Poller, command, connect } from "./game.js";
import { List } from "./list.js";
import { MachinePane } from "./machine.js";

const STALL_MS = 2000;
const PROBLEM_MS = 8000;
const WELCOME = "Choose a machine to see why it is where it is, with its diagram and its timeline.";
const LINKS = {
  live: ["Live"],
  paused: ["Paused"],
  stalled: ["No frames", "The game is running no frames. It may be loading or at a breakpoint, or its loop does not update the GameFramework that has the Inspector."],
  lost: ["Disconnected", "The connection to the game is lost. This page will keep trying."],
  ended: ["Ended", "The game has shut down, and its last frames may not be shown. If it crashed, see its terminal. This page comes back if it runs at this address again."],
  replaced: ["Disconnected", "Another game runs here now. Open the address that it printed."],
};

let run = null;
let isReadOnly = false;
let isPaused = false;
let chosen = 0;
let sought = null; // the name and manager of a machine to choose as soon as the game has it
let problemSource = null; // whose next success takes the problem away
let stallTimer, problemTimer;

const list = new List(() => listing.refresh(), choose);
const pane = new MachinePane(send, () => detail.refresh());
const listQuery = () => ({ ...list.filter, ...sought });
const detailQuery = () => [["id", chosen], ...pane.fields.opened.map((path) => ["open", path])];
const listing = new Poller("machines", 200, listQuery, showListing, (text) => showProblem(text, listing));
const detail = new Poller("machine", 80, detailQuery, showDetail, (text) => showProblem(text, detail));

function choose({ id, name, manager }) {
  if (id !== chosen) pane.forget();
  chosen = id;
  sought = null;
  history.replaceState(null, "", `#${new URLSearchParams({ machine: name, manager })}`);
  byId("welcome").hidden = true;
  list.mark(id);
  detail.refresh();
}

/** Numbers last for one run of the game, so after a reload or a restart go by the address. */
function seek() {
  const address = new URLSearchParams(location.hash.slice(1));
  const [name, manager] = [address.get("machine"), address.get("manager") ?? ""];
  chosen = 0;
  sought = name && { sought: name, manager };
  list.mark(0);
  pane.forget();
  const waiting = `Waiting for ${name}${manager && ` (${manager})`}. The game has no such machine now: it may come later, or be gone.`;
  patch(byId("welcome"), name ? waiting : WELCOME);
  byId("welcome").hidden = Boolean(name); // until the first listing, which may well have it
  listing.refresh();
  detail.refresh();
}

function showListing(answer) {
  clearProblemOf(listing);
  list.show(answer);
  if (sought && answer.found) choose(answer.found);
  byId("welcome").hidden = Boolean(chosen);
}

function showDetail(answer) {
  const { frame, seconds: time, paused } = answer;
  clearProblemOf(detail);
  isPaused = paused;
  showLink(paused ? "paused" : "live");
  expectAnswer();
  patch(byId("clock"), `frame ${count(frame)} · ${seconds(time)}`);
  patch(byId("pause-label"), paused ? "Resume" : "Pause");
  pane.show(answer, !isReadOnly);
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
  byId("pause").disabled = byId("step").disabled = Boolean(warning) || isReadOnly;
}

function clearProblemOf(source) {
  if (source === problemSource) byId("problem").hidden = true;
}

function showProblem(text, source = null) {
  problemSource = source;
  patch(byId("problem"), text);
  byId("problem").hidden = false;
  clearTimeout(problemTimer);
  problemTimer = setTimeout(() => (byId("problem").hidden = true), PROBLEM_MS);
}

async function send(name, query) {
  byId("problem").hidden = true;
  clearMessages(document);
  const answer = await command(name, { ...query, run });
  detail.refresh();
  listing.refresh();
  return answer;
}

async function driveClock(name) {
  const { problem } = await send(name);
  if (problem) showProblem(problem);
}

function onHandshake(handshake) {
  if (run !== handshake.run) {
    list.forget();
    seek();
  }
  isReadOnly = handshake.readOnly;
  document.body.classList.toggle("read-only", isReadOnly);
  run = handshake.run;
  patch(byId("title"), handshake.title);
  document.title = [handshake.title, "Inspector"].filter(Boolean).join(" · ");
  expectAnswer();
  listing.start();
  detail.start();
}

function onLoss(link) {
  listing.stop();
  detail.stop();
  clearTimeout(stallTimer);
  showLink(link);
}

byId("pause").onclick = () => driveClock(isPaused ? "resume" : "pause");
byId("step").onclick = () => driveClock("step");
window.onhashchange = seek;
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

connect(onHandshake, onLoss);
