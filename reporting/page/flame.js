// The flame graph.  Only the rows in sight are drawn, and only boxes that are wide enough to see.
"use strict";

/** @typedef {CanvasRenderingContext2D & {roundRect(...numbers: number[]): void}} Pen */

const ROW_HEIGHT = 19;
const TOP_MARGIN = 8;
const NARROWEST_BOX = 0.75;
const NARROWEST_LABEL = 26;

class FlameGraph {
	/** @param {Wording} wording @param {(frame: number) => void} onChoose */
	constructor(wording, onChoose) {
		this.wording = wording;
		this.onChoose = onChoose;
		this.frames = wording.tree.data.frames;
		this.pane = byId("flame");
		this.canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("canvas"));
		this.pen = /** @type {Pen} */ (this.canvas.getContext("2d"));
		this.root = this.zoomed = this.cursor = Box.root(wording.tree, false);
		/** @type {Box[][]} */
		this.rows = [];
		/** @type {?boolean[]} for each frame, during a search */
		this.matches = null;
		this.chosenFrame = -1;
		this.scale = 1;
		this.listen();
	}

	listen() {
		this.canvas.addEventListener("mousemove", (event) => this.hover(event));
		this.canvas.addEventListener("mouseleave", () => byId("tooltip").hidden = true);
		this.canvas.addEventListener("click", (event) => {
			const box = this.boxAt(event);
			if (box) {
				this.moveTo(box);
				this.zoom(box);
			}
		});
		this.pane.addEventListener("keydown", (event) => this.press(event));
		this.pane.addEventListener("scroll", () => this.draw());
		matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
		new ResizeObserver(() => this.layOut()).observe(this.pane);
	}

	/** @param {Wording} wording @param {boolean} inverted */
	show(wording, inverted) {
		this.wording = wording;
		this.root = Box.root(wording.tree, inverted);
		this.zoom(this.root);
		this.skipTrunk();
	}

	/** Scrolls past the start-up code that nearly all stacks share, if that would fill half the view. */
	skipTrunk() {
		const fork = this.rows.findIndex((row) => row[0].total.width < 0.9 * this.root.total.width);
		const isLong = fork * ROW_HEIGHT > this.pane.clientHeight / 2;
		this.pane.scrollTop = isLong ? TOP_MARGIN + (fork - 2) * ROW_HEIGHT - 1 : 0;
		this.placeCursor(isLong ? this.rows[fork - 1][0] : this.root);
		this.draw();
	}

	/** @param {Box} box */
	zoom(box) {
		this.zoomed = box;
		byId("reset").hidden = box === this.root;
		byId("tooltip").hidden = true;
		this.layOut();
	}

	/** @param {Box} box */
	isVisible(box) {
		return box.total.width * this.scale >= NARROWEST_BOX;
	}

	layOut() {
		this.scale = this.canvas.clientWidth / (this.zoomed.total.width || 1);
		this.rows = [];
		for (let above = this.zoomed.parent; above; above = above.parent) {
			this.rows.push([above]);
		}
		this.rows.reverse();
		// Depth first: a box's children are made from the same part of the tree, which is then in cache.
		for (let waiting = [this.zoomed], box; (box = waiting.pop());) {
			this.rows[box.depth] = this.rows[box.depth] ?? [];
			this.rows[box.depth].push(box);
			waiting.push(...box.children.filter((child) => this.isVisible(child)).reverse());
		}
		const height = Math.max(this.pane.clientHeight, this.rows.length * ROW_HEIGHT + 2 * TOP_MARGIN);
		byId("flame-height").style.height = `${height}px`;
		this.canvas.style.height = `${this.pane.clientHeight}px`;
		this.draw();
	}

	/**
	 * Its left edge and its width on the canvas.
	 * @param {Box} box
	 */
	span(box) {
		const shown = box.depth < this.zoomed.depth ? this.zoomed : box;
		return [(shown.start - this.zoomed.start) * this.scale, shown.total.width * this.scale];
	}

	/**
	 * The name of its colour, and how strong that is.
	 * @param {Box} box @returns {[string, number]}
	 */
	colour(box) {
		if (this.matches) {
			return this.matches[box.frame] ? ["match", 1] : ["group", 0.8];
		}
		if (!this.wording.tree.data.baseline) {
			const { kind, name } = this.frames[box.frame];
			return [kind, 0.4 + (name.length + name.charCodeAt(name.length >> 1) || 0) % 7 / 10];
		}
		const verdict = this.wording.verdict(box.total);
		return verdict === "noise" ? ["group", 0.8] :
			[verdict, Math.min(1, Math.abs(box.total.change) / box.total.before)];
	}

	draw() {
		const { canvas, pen, pane: { scrollTop, clientHeight } } = this;
		const style = getComputedStyle(canvas);
		/** @type {Map<string, string>} */
		const colours = new Map();
		/** @param {string} name */
		const paint = (name) => entry(colours, name, () => style.getPropertyValue(`--${name}`));
		const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - 1);
		canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
		canvas.height = Math.round(clientHeight * devicePixelRatio);
		pen.scale(devicePixelRatio, devicePixelRatio);
		pen.translate(0, TOP_MARGIN - Math.round(scrollTop));
		for (const box of this.rows.slice(first, first + clientHeight / ROW_HEIGHT + 3).flat()) {
			this.drawBox(box, paint, style.fontFamily);
		}
	}

	/** @param {Box} box @param {(name: string) => string} paint @param {string} font */
	drawBox(box, paint, font) {
		const { pen } = this, { name, inlined } = this.frames[box.frame];
		const [x, room] = this.span(box), y = box.depth * ROW_HEIGHT;
		const [colour, strength] = this.colour(box), width = room - Math.min(1, room / 4);
		const fade = box.depth < this.zoomed.depth ? 0.6 : 1;
		pen.beginPath();
		pen.roundRect(x, y, width, ROW_HEIGHT - 1, width > 6 ? 3 : 0);
		pen.fillStyle = paint("ground");
		pen.globalAlpha = fade;
		pen.fill();
		pen.fillStyle = paint(colour);
		pen.globalAlpha = (0.4 + 0.6 * strength) * fade * (inlined && !this.matches ? 0.6 : 1);
		pen.fill();
		pen.globalAlpha = 1;
		if (box === this.cursor && box.parent || box.frame === this.chosenFrame && width > 3) {
			pen.strokeStyle = paint("ink");
			pen.lineWidth = box === this.cursor ? 2 : 0.75;
			pen.stroke();
		}
		if (width >= NARROWEST_LABEL) {
			pen.font = `${inlined ? "italic " : ""}11.5px ${font}`;
			pen.fillStyle = paint("label");
			pen.fillText(this.fit(inlined ? `↳ ${name}` : name, width - 8), x + 5, y + 13);
		}
	}

	/** @param {string} name @param {number} room */
	fit(name, room) {
		let text = printable(name.slice(0, room));
		for (let width; text.length > 1 && (width = this.pen.measureText(text).width) > room;) {
			text = `${text.slice(0, Math.max(0, Math.min(text.length - 2, text.length * room / width)))}…`;
		}
		return text.replace(/^(↳ )?.?…$|^↳…$/, "");
	}

	/** @param {MouseEvent} event */
	boxAt({ offsetX, offsetY }) {
		const row = this.rows[Math.floor((offsetY + this.pane.scrollTop - TOP_MARGIN) / ROW_HEIGHT)];
		return row?.find((box) => {
			const [x, width] = this.span(box);
			return offsetX >= x && offsetX < x + width;
		});
	}

	/** @param {MouseEvent} event */
	hover(event) {
		const box = this.boxAt(event), tip = byId("tooltip");
		this.canvas.style.cursor = box ? "pointer" : "";
		tip.hidden = !box;
		if (!box) {
			return;
		}
		/** @type {[string, Node | string][]} */
		const facts = [["Total", this.wording.describe(box.total)]];
		if (!box.inverted) {
			const self = box.tree.selfOf(box.nodes);
			facts.push(["Self", self.width ? this.wording.describe(self) : "none"]);
		}
		tip.replaceChildren(make("b", "", ...frameLabel(this.frames[box.frame])), definitions(facts));
		const x = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8);
		const y = Math.min(event.clientY + 18, innerHeight - tip.offsetHeight - 8);
		tip.style.translate = `${x}px ${y}px`;
	}

	/** @param {Box} box */
	placeCursor(box) {
		this.cursor = box;
		byId("status").replaceChildren(...frameLabel(this.frames[box.frame]),
			make("small", "", this.wording.describe(box.total)));
	}

	/** @param {Box} box */
	moveTo(box) {
		this.placeCursor(box);
		if (this.frames[box.frame].kind !== "group") {
			this.onChoose(box.frame);
		}
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		const { cursor, pane } = this, row = this.rows[cursor.depth] ?? [], at = row.indexOf(cursor);
		/** @type {Record<string, Box | null | undefined>} */
		const targets = {
			ArrowUp: cursor.parent,
			ArrowDown: this.rows[cursor.depth + 1]?.find((box) => box.parent === cursor),
			ArrowLeft: row[at - 1],
			ArrowRight: row[at + 1],
			Home: this.root,
			Enter: cursor,
		};
		if (!(event.key in targets) || event.altKey) {
			return;
		}
		event.preventDefault();
		const box = targets[event.key] ?? cursor, top = box.depth * ROW_HEIGHT;
		this.moveTo(box);
		pane.scrollTop = Math.min(top, Math.max(pane.scrollTop,
			top + ROW_HEIGHT + 2 * TOP_MARGIN - pane.clientHeight));
		event.key === "Enter" ? this.zoom(box) : this.draw();
	}
}
