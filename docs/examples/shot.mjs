// One frame of a game on level.tmj: moves two players, and judges a shot as the shooter saw it.
// Node looks for the package beside this file, so run these in a copy of this folder:
//     npm install --install-links /usr/share/collided/node
//     collided level.tmj &
//     node shot.mjs [ADDRESS]
import { connect } from "collided";

const client = await connect({ address: process.argv[2], world: "node-match" });
await client.worldCreate({ world: "node-match", base: "default", ttl: 60 });
const player = { radius: 6, tags: ["player"] };
await client.put({ colliders: { ann: player, bob: player } });
await client.tick({ tick: 1, poses: { ann: [40, 164], bob: [110, 170] } });

// Ann lands on the floor. Bob jumps, but she has shot at where he was. One write, one wait.
const [slid, , shot, sight] = await Promise.all([
  client.slide({ moves: { ann: [8, 20], bob: [0, -40] } }),
  client.tick({ tick: 2 }),
  client.shoot({ from: [48, 170], to: [400, 170], shooter: "ann", reach: 8, at: 1 }),
  client.visible({ viewers: ["ann"], targets: ["player"] }),
]);

console.log(`ann is at ${slid.moves.ann.to}`);
shot.shots?.[0].forEach((hit) => console.log(`ann hits ${hit.name}`)); // none if refused
sight.sees.ann.forEach((name) => console.log(`ann sees ${name}`));
await client.worldDrop({ world: "node-match" });
await client.close();
