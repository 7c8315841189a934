// Types <passlab-example> in the JSX of React 19. Keep embed.d.ts beside this file.

import type { DetailedHTMLProps, HTMLAttributes } from "react";
import "./embed.js";

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "passlab-example": DetailedHTMLProps<HTMLAttributes<PasslabExampleElement>, PasslabExampleElement> & PasslabExampleAttributes;
    }
  }
}
