// Elements and numbers.  Whatever comes from the profile enters the document as a text node.
"use strict";

/** @param {string} id */
function byId(id) {
	return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * Makes control characters visible, and keeps a text from turning others around.
 * @param {string} text
 */
function printable(text) {
	return text.replace(/[^\P{Cc}\t]|\p{Bidi_Control}/gu,
		(control) => control < " " ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : "\ufffd");
}

/** @param {string} tag @param {string} classes @param {(Node | string)[]} children */
function make(tag, classes, ...children) {
	const element = document.createElement(tag);
	element.className = classes;
	element.append(...children.map((child) => typeof child === "string" ? printable(child) : child));
	return element;
}

/** @param {string} colour the name of a custom property */
function dot(colour) {
	const element = make("i", "dot");
	element.style.setProperty("--colour", `var(--${colour})`);
	return element;
}

/** @param {Frame} frame */
function frameLabel({ name, image, kind, inlined }) {
	return [dot(kind), make("span", inlined ? "inlined" : "", name),
		make("small", "", inlined ? `inlined in ${image}` : image)];
}

/** @param {[string, Node | string][]} pairs */
function definitions(pairs) {
	return make("dl", "", ...pairs.flatMap(([term, value]) => [make("dt", "", term), make("dd", "", value)]));
}

const WHOLE_NUMBER = new Intl.NumberFormat("en");
const SHORT_NUMBER = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

/** @param {number} count @param {string} noun */
function counted(count, noun) {
	return `${WHOLE_NUMBER.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} part @param {number} whole */
function percent(part, whole) {
	const share = 100 * part / (whole || 1);
	return share > 0 && share < 0.05 ? "<0.1%" : `${share.toFixed(share < 99.95 ? 1 : 0)}%`;
}

/** Puts the weights of one tree into words. */
class Wording {
	/** @param {Tree} tree @param {boolean} isTime */
	constructor(tree, isTime) {
		this.tree = tree;
		this.isTime = isTime;
	}

	/** @param {number} cost */
	cost(cost) {
		if (!this.isTime || !cost) {
			return SHORT_NUMBER.format(cost);
		}
		const [size, unit] = cost >= 999.5e6 ? [1e9, "s"] : cost >= 999.5e3 ? [1e6, "ms"] : [1e3, "µs"];
		const value = cost / size;
		return `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} ${unit}`;
	}

	/** @param {Weight} weight */
	verdict(weight) {
		return !this.tree.isBeyondNoise(weight) ? "noise" : weight.change > 0 ? "more" : "less";
	}

	/** @param {Weight} weight */
	change(weight) {
		const sign = weight.change < 0 ? "−" : "+", verdict = this.verdict(weight);
		const amount = weight.before || !weight.cost ? sign + percent(Math.abs(weight.change), weight.before) : "new";
		return make("span", verdict, verdict === "noise" ? `${amount} (noise)` : amount);
	}

	/** @param {Weight} weight */
	describe(weight) {
		const cost = this.cost(weight.cost);
		return this.tree.data.baseline ?
			make("span", "", `${this.cost(weight.before)} → ${cost}, `, this.change(weight)) :
			make("span", "", `${cost}, ${percent(weight.cost, this.tree.whole.cost)}, ` +
				counted(weight.samples, "sample"));
	}
}
