import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, globals: globals.node },
    rules: { curly: "error", eqeqeq: "error", "no-shadow": "error", "prefer-const": "error" },
  },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
  {
    files: ["client/web/page/*.js", "tests/web/*.mjs"],
    languageOptions: { sourceType: "module", globals: globals.browser },
  },
];
