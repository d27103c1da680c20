import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["build*/", "web/vendor/"] },
    js.configs.recommended,
    {
        languageOptions: { globals: { ...globals.browser, vega: "readonly", vegaLite: "readonly" } },
        rules: {
            eqeqeq: "error",
            "no-var": "error",
            "prefer-const": "error",
            // Users' text must stay text.
            "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
        },
    },
    { files: ["**/tests/**"], languageOptions: { globals: globals.node } },
];
