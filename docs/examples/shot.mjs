// Validates a shot at where a runner was. With the daemon running: node shot.mjs [ADDRESS]
import { connect } from "collided";

const client = await connect({ address: process.argv[2], world: "node-match" });
await client.worldCreate({ world: "node-match", ttl: 60 });
await client.put({ name: "runner", collider: { type: "circle", radius: 0.5 } });
await client.tick({ tick: 1, poses: { runner: [10, 0] } });
await client.tick({ tick: 2, poses: { runner: [10, 4] } });
console.log((await client.validateHit({ target: "runner", from: [0, 2], to: [20, 2], at: 1.5 })).reason);
await client.worldDrop({ world: "node-match" });
await client.close();
