/**
 * Appends a new element. Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {ParentNode} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 */
export function add(parent, tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    parent.append(element);
    return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * Appends prose, in which an option such as --rank is set as code and never parted from its dashes.
 * @template {"p" | "li"} Tag
 * @param {ParentNode} parent
 * @param {Tag} tag
 * @param {string} text
 */
export function addProse(parent, tag, text) {
    const element = add(parent, tag);
    text.split(/((?<!\S)--[a-z][a-z-]{0,24})/).forEach((piece, index) => (index % 2 ? add(element, "code", {}, piece) : element.append(piece)));
    return element;
}

/**
 * Appends names and their values, as a description list.
 * @param {ParentNode} parent
 * @param {string} className
 * @param {[string, string][]} pairs
 */
export function addPairs(parent, className, pairs) {
    const list = add(parent, "dl", { className });
    for (const [name, value] of pairs) {
        const pair = add(list, "div");
        add(pair, "dt", {}, name);
        add(pair, "dd", {}, value);
    }
    return list;
}
