// Serves the built site for the tests, on the port that is its argument.

import { existsSync } from "node:fs";
import { DIST, folder, host } from "./hosting";

if (!existsSync(DIST)) throw new Error("there is no dist/: run ./dev build first");
await host(folder(), Number(process.argv[2]));
