"use strict";
// Generated from the operation table by `make generate`. Do not edit.

// The operation that each method sends.
const METHODS = {
  pointIn: "point-in",
  pairCollide: "pair-collide",
  move: "move",
  slide: "slide",
  tick: "tick",
  validateHit: "validate-hit",
  shoot: "shoot",
  verdicts: "verdicts",
  overlap: "overlap",
  raycast: "raycast",
  sweep: "sweep",
  nearest: "nearest",
  visible: "visible",
  pairs: "pairs",
  hullOf: "hull-of",
  put: "put",
  update: "update",
  get: "get",
  delete: "delete",
  revert: "revert",
  list: "list",
  changes: "changes",
  render: "render",
  worldCreate: "world-create",
  use: "use",
  worldDrop: "world-drop",
  worlds: "worlds",
  reload: "reload",
  auth: "auth",
  ping: "ping",
  stats: "stats",
  help: "help",
};

// These name their own world or need none.
const WORLDLESS = new Set([
  "auth", "help", "ping", "reload", "stats", "use", "world-create", "world-drop", "worlds",
]);

module.exports = { METHODS, WORLDLESS };
