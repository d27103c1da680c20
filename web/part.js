/** An array of the model, which may hold only every `steps[n]`th index of mode n. */
export class Part {
    /** @param {{name: string, fullShape: number[], steps: number[], values: number[], labels: string[]}} fields */
    constructor({ name, fullShape, steps, values, labels }) {
        this.name = name;
        this.fullShape = fullShape;
        this.steps = steps;
        this.shape = fullShape.map((size, mode) => Math.ceil(size / steps[mode]));
        this.values = values;
        this.labels = labels;
    }

    /**
     * The kept value that is nearest to these indices of the full shape.
     * @param {number[]} indices
     */
    at(...indices) {
        let offset = 0;
        this.shape.forEach((size, mode) => {
            offset = offset * size + Math.min(size - 1, Math.round(indices[mode] / this.steps[mode]));
        });
        return this.values[offset];
    }
}
