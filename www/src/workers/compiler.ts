// The script of the compiler's worker.

import { answer, loadRest } from "passlab:wasm";
import { serve } from "./serve";

serve((message) => answer(message) ?? loadRest().then(() => answer(message)!));
