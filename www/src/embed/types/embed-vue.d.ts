// Types <passlab-example> in the templates of Vue 3. Keep embed.d.ts beside this file.

import type { HTMLAttributes, PublicProps } from "vue";
import "./embed.js";

/** Vue's checker turns a name with a hyphen into that of its property. */
type Props = PasslabExampleAttributes & Partial<Pick<PasslabExampleElement, "hiddenFiles" | "readonlyFiles">>;

declare module "vue" {
  interface GlobalComponents {
    "passlab-example": new () => PasslabExampleElement & { $props: Props & HTMLAttributes & PublicProps };
  }
}
