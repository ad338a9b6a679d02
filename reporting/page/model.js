// The profile, and the sums that the views show.  Nothing here touches the document.
"use strict";

/**
 * @typedef {{name: string, image: string, kind: string, inlined?: boolean}} Frame
 * @typedef {{before: boolean, measure: number, run: number, name: string, tid: ?number}} Series
 * @typedef {{path: string, found: boolean, change: ?string, lines: [number, string][]}} SourceFile
 * @typedef {{session: string, command: string, host: string, started: number, seconds: ?number,
 *   finished: boolean, attributed: number, unmapped: number, lost: number, throttles: number}} Run
 *
 * @typedef {object} Data What opreport writes.  Long tables are flat lists of their rows' numbers.
 * @property {string} title
 * @property {boolean} flat
 * @property {Run[]} runs
 * @property {{runs: Run[], noiseFactor: number, finerSide: number}} [baseline] with --diff
 * @property {{name: string, isTime: boolean}[]} measures
 * @property {Series[]} series
 * @property {Frame[]} frames
 * @property {number[]} nodes frame and size of each, depth first: the next size - 1 are below it
 * @property {number[]} leaves node, series, samples, cost
 * @property {number[]} places frame, file, line
 * @property {number[]} placeCosts place, series, self, total
 * @property {SourceFile[]} files
 * @property {string[]} warnings
 *
 * @typedef {{frame: number, self: Weight, total: Weight}} FunctionRow
 * @typedef {{frame: number, total: Weight}} CallRow
 * @typedef {Map<number, {self: number, total: number}>} LineCosts
 */

/** Without a comparison, all is in `cost` and `samples`. */
class Weight {
	constructor() {
		this.cost = 0;
		this.samples = 0;
		this.before = 0;
	}

	/** Both sides count, so that what is gone and what is new both show. */
	get width() {
		return this.cost + this.before;
	}

	get change() {
		return this.cost - this.before;
	}

	/** @param {Weights} weights @param {number} node */
	add(weights, node) {
		this.cost += weights.cost[node];
		this.samples += weights.samples[node];
		this.before += weights.before[node];
	}
}

/** A weight for each node. */
class Weights {
	/** @param {number} count */
	constructor(count) {
		this.cost = new Float64Array(count);
		this.samples = new Float64Array(count);
		this.before = new Float64Array(count);
	}

	/** @param {number} node */
	has(node) {
		return this.samples[node] > 0 || this.before[node] > 0;
	}
}

/**
 * @template K, V
 * @param {Map<K, V>} map @param {K} key @param {() => V} make
 */
function entry(map, key, make) {
	let value = map.get(key);
	if (value === undefined) {
		map.set(key, value = make());
	}
	return value;
}

/** The call tree of the chosen series, with inlined frames shown or folded into their hosts. */
class Tree {
	/** @param {Data} data @param {boolean[]} chosen for each series @param {boolean} inlines */
	constructor(data, chosen, inlines) {
		const count = data.nodes.length / 2;
		this.data = data;
		this.chosen = chosen;
		this.folded = Uint8Array.from(data.frames, (frame) => Number(!inlines && !!frame.inlined));
		this.frame = new Int32Array(count);
		this.end = new Int32Array(count);
		/** The nearest node above that is not folded. */
		this.parent = new Int32Array(count);
		this.self = new Weights(count);
		this.total = new Weights(count);
		/** @type {number[]} The nodes that have a weight of their own. */
		this.ends = [];
		this.link();
		this.addLeaves();
		this.addUp();
		this.whole = new Weight();
		this.whole.add(this.total, 0);
	}

	link() {
		const { frame, end, parent, folded, data: { nodes } } = this;
		for (let node = 0, open = 0; node < frame.length; node++) {
			frame[node] = nodes[2 * node];
			end[node] = node + nodes[2 * node + 1];
			while (end[open] <= node) {
				open = parent[open];
			}
			parent[node] = open;
			open = folded[frame[node]] ? open : node;
		}
	}

	addLeaves() {
		const { leaves, series } = this.data;
		for (let i = 0; i < leaves.length; i += 4) {
			const leaf = leaves[i], samples = leaves[i + 2], cost = leaves[i + 3];
			const node = this.folded[this.frame[leaf]] ? this.parent[leaf] : leaf;
			const { before } = series[leaves[i + 1]];
			if (this.chosen[leaves[i + 1]] && (before ? cost : samples)) {
				if (!this.self.has(node)) {
					this.ends.push(node);
				}
				(before ? this.self.before : this.self.cost)[node] += cost;
				this.self.samples[node] += before ? 0 : samples;
			}
		}
	}

	addUp() {
		const { parent } = this;
		for (const part of /** @type {const} */ (["cost", "samples", "before"])) {
			const total = this.total[part];
			total.set(this.self[part]);
			for (let node = total.length - 1; node > 0; node--) {
				total[parent[node]] += total[node];
			}
		}
	}

	/**
	 * By the bar that opreport has worked out; see noise_factor in libop/profile/comparison.h.
	 * @param {Weight} weight
	 */
	isBeyondNoise(weight) {
		const { noiseFactor = 0, finerSide = 0 } = this.data.baseline ?? {};
		const cost = Math.max(weight.width / 2, [weight.before, weight.cost, 0][finerSide]);

		return Math.abs(weight.change) > noiseFactor * Math.sqrt(cost);
	}

	/**
	 * Adds up total weights under the key that each node is given, or not at all for -1.  A node
	 * below another of its key is left out, so that recursion counts once.
	 * @param {(node: number) => number} keyOf a frame
	 * @returns {CallRow[]}
	 */
	totalsBy(keyOf) {
		const coveredUntil = new Int32Array(this.folded.length);
		/** @type {CallRow[]} */
		const rows = new Array(coveredUntil.length);
		for (let node = 1; node < this.frame.length; node++) {
			const frame = keyOf(node);
			if (frame >= 0 && node >= coveredUntil[frame] && this.total.has(node)) {
				coveredUntil[frame] = this.end[node];
				rows[frame] = rows[frame] ?? { frame, total: new Weight() };
				rows[frame].total.add(this.total, node);
			}
		}
		return rows.filter((row) => this.data.frames[row.frame].kind !== "group");
	}

	/** @returns {FunctionRow[]} */
	functions() {
		const selves = this.data.frames.map(() => new Weight());
		for (const node of this.ends) {
			selves[this.frame[node]].add(this.self, node);
		}
		return this.totalsBy((node) => this.frame[node])
			.map(({ frame, total }) => ({ frame, total, self: selves[frame] }));
	}

	/** @param {number} callee a frame */
	callers(callee) {
		const { frame, parent } = this;
		return this.totalsBy((node) => frame[node] === callee ? frame[parent[node]] : -1);
	}

	/** @param {number} caller a frame */
	callees(caller) {
		const { frame, parent } = this;
		return this.totalsBy((node) => frame[parent[node]] === caller ? frame[node] : -1);
	}

	/**
	 * The weight of the stacks that have any of some frames.
	 * @param {boolean[]} wanted
	 */
	weightOf(wanted) {
		const weight = new Weight();
		for (let node = 1; node < this.frame.length; node++) {
			if (wanted[this.frame[node]] && this.total.has(node)) {
				weight.add(this.total, node);
				node = this.end[node] - 1;
			}
		}
		return weight;
	}

	/**
	 * The cost of a frame's lines, for each file that it has any in.
	 * @param {number} frame
	 */
	lines(frame) {
		const { places, placeCosts, files } = this.data;
		/** @type {Map<SourceFile, LineCosts>} */
		const byFile = new Map();
		for (let i = 0; i < placeCosts.length; i += 4) {
			const place = 3 * placeCosts[i];
			if (places[place] === frame && this.chosen[placeCosts[i + 1]]) {
				const lines = entry(byFile, files[places[place + 1]], () => new Map());
				const line = entry(lines, places[place + 2], () => ({ self: 0, total: 0 }));
				line.self += placeCosts[i + 2];
				line.total += placeCosts[i + 3];
			}
		}
		return byFile;
	}
}

/** A box of a flame graph.  What is below it is worked out only once it is wide enough to see. */
class Box {
	/** @param {Tree} tree @param {boolean} inverted @param {number} frame @param {?Box} parent */
	constructor(tree, inverted, frame, parent) {
		this.tree = tree;
		this.inverted = inverted;
		this.frame = frame;
		this.parent = parent;
		/** @type {number} */
		this.depth = parent ? parent.depth + 1 : 0;
		this.start = 0;
		this.total = new Weight();
		/** @type {number[]} The nodes that it stands for... */
		this.nodes = [];
		/** @type {number[]} ...and, if inverted, where the stack through each of them ends. */
		this.leaves = [];
		/** @type {?Box[]} */
		this.known = null;
	}

	/** @param {Tree} tree @param {boolean} inverted */
	static root(tree, inverted) {
		const root = new Box(tree, inverted, 0, null);
		root.total = tree.whole;
		root.nodes = [0];
		return root;
	}

	/**
	 * The widest first.
	 * @returns {Box[]}
	 */
	get children() {
		if (!this.known) {
			/** @type {Map<number, Box>} */
			const boxes = new Map();
			/** @param {number} node */
			const boxFor = (node) => {
				const frame = this.tree.frame[node];
				const box = entry(boxes, frame, () => new Box(this.tree, this.inverted, frame, this));
				box.nodes.push(node);
				return box;
			};
			this.inverted ? this.findCallers(boxFor) : this.findCallees(boxFor);
			this.known = [...boxes.values()].sort((a, b) => b.total.width - a.total.width);
			this.known.reduce((start, box) => (box.start = start) + box.total.width, this.start);
		}
		return this.known;
	}

	/** @param {(node: number) => Box} boxFor */
	findCallees(boxFor) {
		const { frame, end, folded, total } = this.tree;
		for (const caller of this.nodes) {
			for (let node = caller + 1; node < end[caller];) {
				if (total.has(node)) {
					boxFor(node).total.add(total, node);
				}
				node = folded[frame[node]] ? node + 1 : end[node];
			}
		}
	}

	/** @param {(node: number) => Box} boxFor */
	findCallers(boxFor) {
		const { parent, self, ends } = this.tree;
		/** @param {number} node @param {number} leaf */
		const add = (node, leaf) => {
			if (node > 0) {
				const box = boxFor(node);
				box.leaves.push(leaf);
				box.total.add(self, leaf);
			}
		};
		if (this.parent) {
			this.nodes.forEach((node, i) => add(parent[node], this.leaves[i]));
		} else {
			ends.forEach((node) => add(node, node));
		}
	}
}
