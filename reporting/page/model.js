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
		/** That node's frame. */
		this.caller = new Int32Array(count);
		this.total = new Weights(count);
		/** @type {number[]} The nodes that have a weight of their own.  They are few. */
		this.ends = [];
		/** @type {Map<number, number>} Where in `ends` each is, and so in `self`. */
		this.endOf = new Map();
		this.self = new Weights(data.leaves.length / 4);
		this.link();
		this.addLeaves();
		this.addUp();
		this.whole = new Weight();
		this.whole.add(this.total, 0);
	}

	link() {
		const { frame, end, parent, caller, folded, data: { nodes } } = this;
		for (let node = 0, open = 0; node < frame.length; node++) {
			frame[node] = nodes[2 * node];
			end[node] = node + nodes[2 * node + 1];
			while (end[open] <= node) {
				open = parent[open];
			}
			parent[node] = open;
			caller[node] = frame[open];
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
				const end = entry(this.endOf, node, () => this.ends.push(node) - 1);
				(before ? this.self.before : this.self.cost)[end] += cost;
				this.self.samples[end] += before ? 0 : samples;
			}
		}
	}

	addUp() {
		const { parent, ends } = this;
		for (const part of /** @type {const} */ (["cost", "samples", "before"])) {
			const self = this.self[part], total = this.total[part];
			if (self.some(Boolean)) {
				ends.forEach((node, end) => total[node] = self[end]);
				for (let node = total.length - 1; node > 0; node--) {
					total[parent[node]] += total[node];
				}
			}
		}
	}

	/**
	 * The weight that some nodes have of their own.
	 * @param {number[]} nodes
	 */
	selfOf(nodes) {
		const weight = new Weight();
		for (const node of nodes) {
			const end = this.endOf.get(node);
			if (end !== undefined) {
				weight.add(this.self, end);
			}
		}
		return weight;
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
	 * Adds up the total weights of nodes by their keys.  A node below another of its key is left out,
	 * so that recursion counts once.
	 * @param {Int32Array} keys a frame for each node
	 * @param {?Int32Array} filter if given, only the nodes for which it holds `wanted` count
	 * @returns {CallRow[]}
	 */
	totalsBy(keys, filter = null, wanted = 0) {
		const coveredUntil = new Int32Array(this.folded.length);
		/** @type {CallRow[]} */
		const rows = new Array(coveredUntil.length);
		for (let node = 1; node < keys.length; node++) {
			const frame = keys[node];
			if ((!filter || filter[node] === wanted) && node >= coveredUntil[frame] && this.total.has(node)) {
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
		this.ends.forEach((node, end) => selves[this.frame[node]].add(this.self, end));
		return this.totalsBy(this.frame).map(({ frame, total }) => ({ frame, total, self: selves[frame] }));
	}

	/** @param {number} callee a frame */
	callers(callee) {
		return this.totalsBy(this.caller, this.frame, callee);
	}

	/** @param {number} caller a frame */
	callees(caller) {
		return this.totalsBy(this.frame, this.caller, caller);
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
		/** @type {number[]} ...and, if inverted, which of the tree's `ends` each of them leads to. */
		this.ends = [];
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
			this.inverted ? this.findCallers(boxes) : this.findCallees(boxes);
			this.known = [...boxes.values()].sort((a, b) => b.total.width - a.total.width);
			this.known.reduce((start, box) => (box.start = start) + box.total.width, this.start);
		}
		return this.known;
	}

	/**
	 * Puts a node in the child for its frame, and returns that.
	 * @param {Map<number, Box>} boxes @param {number} node
	 */
	place(boxes, node) {
		const frame = this.tree.frame[node];
		let box = boxes.get(frame);
		if (!box) {
			boxes.set(frame, box = new Box(this.tree, this.inverted, frame, this));
		}
		box.nodes.push(node);
		return box;
	}

	/** @param {Map<number, Box>} boxes */
	findCallees(boxes) {
		const { frame, end, folded, total } = this.tree;
		for (const caller of this.nodes) {
			for (let node = caller + 1; node < end[caller];) {
				if (total.has(node)) {
					this.place(boxes, node).total.add(total, node);
				}
				node = folded[frame[node]] ? node + 1 : end[node];
			}
		}
	}

	/** @param {Map<number, Box>} boxes */
	findCallers(boxes) {
		const { parent, self, ends } = this.tree, { length } = this.parent ? this.ends : ends;
		for (let i = 0; i < length; i++) {
			const node = this.parent ? parent[this.nodes[i]] : ends[i], end = this.parent ? this.ends[i] : i;
			if (node > 0) {
				const box = this.place(boxes, node);
				box.ends.push(end);
				box.total.add(self, end);
			}
		}
	}
}
