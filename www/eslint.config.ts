import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

// These declarations build on React's and Vue's, which only the sites that use them have.
const ignored = globalIgnores(["**/src/embed/types/embed-*.d.ts"]);

export default defineConfig(ignored, js.configs.recommended, typescript.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
});
