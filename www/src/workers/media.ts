// The script of the codecs' worker.

import { answer } from "passlab:wasm";
import { serve } from "./serve";

serve((message) => answer(message)!);
