import js from "@eslint/js";
import globals from "globals";

// The first release's scripts have no types, and are not checked. Every other script is.
const UNTYPED = [
  "backup.js",
  "camera/{checking,comparing,corners,page,paint,squares}.js",
  "doctor/{buttons,doctor}.js",
  "js/{api,die,dom,empty,invite,live,log,match,overlays,remember,sides}.js",
  "library/diagrams/{narrative,teeny}.js",
  "library/{graph,library,moment,review,swap,timeline,viewer}.js",
  "narrative/{battle,builder,chits,corrections,dock,editor,guide,lists,match,painter,parts,setup,sheets,wordings}.js",
  "panel/{buttons,oled}.js",
  "teeny/{board,corrections,limits,match,placing,scene,setup}.js",
];

// tsc's checkJs would also check each untyped script that a typed one imports, so it is turned on file by file.
const requireTsCheck = {
  create: (context) => ({
    Program(node) {
      if (!context.sourceCode.text.startsWith("// @ts-check\n")) {
        context.report({ node, message: "Begin the file with // @ts-check." });
      }
    },
  }),
};

export default [
  { ignores: [".venv/", ...UNTYPED.map((pattern) => `web/static/${pattern}`)] },
  js.configs.recommended,
  {
    files: ["web/static/**/*.js"],
    languageOptions: { globals: globals.browser },
    plugins: { local: { rules: { "require-ts-check": requireTsCheck } } },
    rules: { "local/require-ts-check": "error", eqeqeq: ["error", "smart"], "prefer-const": "error" },
  },
];
