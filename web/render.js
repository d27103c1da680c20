/** From a chart's specification to a Vega view of a given width. */
import { theme } from "#web/theme.js";

/**
 * @import { Look } from "#web/theme.js"
 * @typedef {Record<string, any>} Spec of Vega-Lite, or of Vega if it has `marks`
 * @typedef {Record<string, any>} Datum
 * @typedef {{view: any, data: Datum[], width: number, margin: number}} Rendering
 */

const SUBSPECS = ["layer", "hconcat", "vconcat", "concat"];
const LEAST_PLOT_SHARE = 0.35;
const MOST_PASSES = 3;

/**
 * Spares Vega-Lite work: drops empty layers, and replaces inline data, which it would copy and hash, by names.
 * @param {Spec} spec
 * @param {Map<string, Datum[]>} sets receives the data
 * @returns {Spec}
 */
function withoutData(spec, sets) {
    const copy = { ...spec };
    if (Array.isArray(spec.data?.values) && !spec.data.format) {
        copy.data = { name: `set${sets.size}` };
        sets.set(copy.data.name, spec.data.values);
    }
    const filled = spec.layer?.filter((/** @type {Spec} */ layer) => layer.data?.values?.length !== 0);
    if (filled?.length) copy.layer = filled;
    for (const key of SUBSPECS) if (copy[key]) copy[key] = copy[key].map((/** @type {Spec} */ part) => withoutData(part, sets));
    if (spec.spec) copy.spec = withoutData(spec.spec, sets);
    return copy;
}

/**
 * @param {Spec} spec
 * @param {Look} look
 * @returns {Spec}
 */
function compile(spec, look) {
    const config = theme(look);
    if (spec.marks) return { ...spec, config: vega.mergeConfig(config, { text: { font: config.font } }, spec.config) };
    const sets = new Map();
    const compiled = vegaLite.compile(withoutData(spec, sets), { config }).spec;
    for (const set of compiled.data) if (sets.has(set.name)) set.values = sets.get(set.name);
    return compiled;
}

/**
 * @param {(look: Look) => Spec} specOf
 * @param {Look} look
 * @returns {Promise<Rendering>}
 */
async function layOut(specOf, look) {
    const spec = compile(specOf(look), look);
    const view = new vega.View(vega.parse(spec), { renderer: "none", logLevel: vega.Error });
    await view.runAsync();
    const padding = view.padding();
    const width = Math.ceil(view.scenegraph().root.bounds.width()) + padding.left + padding.right;
    const data = (spec.data ?? []).flatMap((/** @type {Spec} */ set) => (Array.isArray(set.values) ? set.values : []));
    return { view, data, width, margin: width - look.width };
}

/**
 * Axes and legends take a width that is known only once they are laid out. Vega's own fitting would
 * then squeeze the plot, and with it a map's equal scales and its placed labels; so we lay out again.
 * @param {(look: Look) => Spec} specOf
 * @param {Omit<Look, "width">} look
 * @param {number} margin the best guess at that width
 */
export async function render(specOf, look, margin) {
    for (let pass = 1; ; pass++) {
        const width = Math.round(Math.max(look.room - margin, LEAST_PLOT_SHARE * look.room));
        const rendering = await layOut(specOf, { ...look, width });
        const spare = look.room - rendering.width;
        // A chart with a negative margin is narrower than it may be, by its own choice.
        const settled = (spare >= 0 && spare < 12) || rendering.margin < 0;
        if (settled || pass === MOST_PASSES) return { ...rendering, margin: settled ? margin : rendering.margin };
        rendering.view.finalize();
        margin = rendering.margin + 2;
    }
}
