/** The names of a result's columns and statistics, as a reader would write them. Users' names stay as typed. */
import { capitalised } from "#web/format.js";

/** @type {Record<string, string>} */
const WORDS = {
    aic: "AIC", auc: "AUC", bayes: "Bayes", bic: "BIC", calinski: "Calinski–", chi2: "χ²", cv: "cross-validated", dim: "dimension", dims: "dimensions",
    f: "F", harabasz: "Harabasz", icl: "ICL", loo: "leave-one-out", mae: "MAE",
    monte: "Monte", carlo: "Carlo", pca: "PCA", r2: "R²", rand: "Rand", rmse: "RMSE", sd: "SD", ss: "sum of squares",
};
const NUMBERED = /^(bundle|class|cluster|component|contribution|dim|factor|spread)(\d+)$/;
const SNAKE_CASE = /^[a-z]{2,}(_[a-z\d]+)*$/;

/** @type {Set<string>} */
let usersNames = new Set();

/** @param {string[]} names of the input's columns */
export function keepAsTyped(names) {
    usersNames = new Set(names);
}

/** @param {string} name */
function spelledOut(name) {
    const words = name.split("_").map((word) => (Object.hasOwn(WORDS, word) ? WORDS[word] : word));
    return capitalised(words.join(" ").replace("– ", "–"));
}

/**
 * For text that is more likely a user's: only such as `component2` is changed.
 * @param {string} name
 */
export function readableLabel(name) {
    return usersNames.has(name) ? name : name.replace(NUMBERED, (_, stem, number) => `${spelledOut(stem)} ${number}`);
}

/**
 * @template {string | null | undefined} Name
 * @param {Name} name
 */
export function readableName(name) {
    if (!name || usersNames.has(name)) return name;
    return SNAKE_CASE.test(name) ? spelledOut(name) : readableLabel(name);
}

/** @param {string} name */
export function readableStatistic(name) {
    return name.length > 1 ? spelledOut(name) : name;
}

vega.expressionFunction("readableLabel", (/** @type {unknown} */ value) => readableLabel(String(value ?? "none")));
vega.expressionFunction("readableName", readableName);
