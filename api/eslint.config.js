import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": ["error", { destructuring: "all" }] },
  },
  {
    files: ["internal/testing/**", "eslint.config.js"],
    languageOptions: { globals: globals.node },
  },
  {
    // The SDK is packed by itself, and knows nothing of rendering.
    files: ["sdk/js/**"],
    rules: {
      "no-restricted-imports": ["error", { patterns: ["../*"] }],
      "no-restricted-globals": ["error", "document", "window"],
    },
  },
];
