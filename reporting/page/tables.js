// The table of functions, and the calls and source of the chosen one.
"use strict";

const ROWS_AT_A_TIME = 100;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {string} classes
 * @property {(row: Row) => number | string} key to sort by
 * @property {(row: Row) => HTMLElement} cell
 */

/**
 * The columns for one weight of a row: its cost, or in a comparison its change.
 * @template Row
 * @param {Wording} wording @param {string} title @param {(row: Row) => Weight} weightOf
 * @returns {Column<Row>}
 */
function weightColumn(wording, title, weightOf) {
	const { whole, data: { baseline } } = wording.tree;
	return {
		title: baseline ? `${title} change` : title,
		classes: "number",
		key: (row) => Math.abs(weightOf(row).change),
		cell(row) {
			const weight = weightOf(row);
			if (baseline) {
				return make("td", "number", wording.change(weight));
			}
			const cell = make("td", "number share", wording.cost(weight.cost),
				make("small", "", percent(weight.cost, whole.cost)));
			cell.style.setProperty("--share", `${100 * weight.cost / whole.cost}%`);
			return cell;
		},
	};
}

/** @param {Frame[]} frames @param {string} title @returns {Column<{frame: number}>} */
function nameColumn(frames, title) {
	return {
		title,
		classes: "",
		key: (row) => frames[row.frame].name.toLowerCase(),
		cell: (row) => Object.assign(make("td", "name", ...frameLabel(frames[row.frame])),
			{ title: printable(frames[row.frame].name) }),
	};
}

/**
 * Rows of functions that a click or Enter chooses.  Tab stops at one of them, and arrows go on.
 * @template {{frame: number}} Row
 * @param {Row[]} rows @param {Column<Row>[]} columns @param {(frame: number) => void} onChoose
 */
function choosableRows(rows, columns, onChoose) {
	return rows.map((row, index) => {
		const line = make("tr", "", ...columns.map((column) => column.cell(row)));
		line.tabIndex = index ? -1 : 0;
		line.dataset.frame = String(row.frame);
		line.addEventListener("click", () => onChoose(row.frame));
		line.addEventListener("keydown", (event) => {
			const next = { ArrowUp: line.previousSibling, ArrowDown: line.nextSibling }[event.key];
			if (event.key === "Enter") {
				onChoose(row.frame);
			} else if (next instanceof HTMLElement) {
				event.preventDefault();
				[line.tabIndex, next.tabIndex] = [-1, 0];
				next.focus();
			}
		});
		return line;
	});
}

class FunctionTable {
	/** @param {(frame: number) => void} onChoose */
	constructor(onChoose) {
		this.onChoose = onChoose;
		this.head = byId("functions").children[0];
		this.body = byId("functions").children[1];
		/** @type {FunctionRow[]} */
		this.rows = [];
		/** @type {Column<FunctionRow>[]} */
		this.columns = [];
		/** @type {?boolean[]} for each frame, during a search */
		this.matches = null;
		this.order = { column: -1, descending: true };
		this.limit = ROWS_AT_A_TIME;
		this.chosenFrame = -1;
		byId("more").addEventListener("click", () => {
			this.limit *= 4;
			this.fill();
		});
	}

	/** @param {Wording} wording */
	show(wording) {
		const { frames, baseline } = wording.tree.data;
		/** @param {string} title @param {"before" | "cost"} side @returns {Column<FunctionRow>} */
		const sideColumn = (title, side) => ({
			title,
			classes: "number narrow",
			key: (row) => row.self[side],
			cell: (row) => make("td", "number", wording.cost(row.self[side])),
		});
		this.rows = wording.tree.functions();
		this.columns = [
			nameColumn(frames, "Function"),
			...baseline ? [sideColumn("Before", "before"), sideColumn("After", "cost")] : [],
			weightColumn(wording, "Self", (row) => row.self),
			weightColumn(wording, "Total", (row) => row.total),
		];
		this.head.replaceChildren(make("tr", "", ...this.columns.map(({ title, classes }, index) => {
			const button = make("button", "", title), { order } = this;
			button.addEventListener("click", () => {
				order.descending = order.column === index ? !order.descending : index > 0;
				order.column = index;
				this.sort();
			});
			return make("th", classes, button);
		})));
		if (this.order.column < 0) {
			this.order.column = this.columns.length - 2;
		}
		this.sort();
	}

	sort() {
		const { column, descending } = this.order, { key } = this.columns[column];
		this.rows = this.rows.map((row) => ({ row, key: key(row) }))
			.sort((a, b) => (Number(a.key > b.key) - Number(a.key < b.key)) * (descending ? -1 : 1))
			.map(({ row }) => row);
		this.head.querySelectorAll("th").forEach((heading, index) => {
			heading.removeAttribute("aria-sort");
			if (index === column) {
				heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
			}
		});
		this.fill();
	}

	fill() {
		const rows = this.rows.filter((row) => this.matches?.[row.frame] ?? true);
		this.body.replaceChildren(...choosableRows(rows.slice(0, this.limit), this.columns, this.onChoose));
		byId("more").hidden = rows.length <= this.limit;
		byId("more").textContent = `Show more of ${counted(rows.length, "function")}`;
		this.mark(this.chosenFrame);
	}

	/** @param {number} frame */
	mark(frame) {
		this.chosenFrame = frame;
		this.body.querySelector("[aria-current]")?.removeAttribute("aria-current");
		this.body.querySelector(`[data-frame="${frame}"]`)?.setAttribute("aria-current", "true");
	}
}

/** @param {Wording} wording @param {number} frame @param {(frame: number) => void} onChoose */
function callTables(wording, frame, onChoose) {
	const { tree } = wording;
	/** @param {string} title @param {CallRow[]} rows */
	const table = (title, rows) => {
		/** @type {Column<CallRow>[]} */
		const columns = [nameColumn(tree.data.frames, title), weightColumn(wording, "Total", (row) => row.total)];
		const widest = rows.sort((a, b) => b.total.width - a.total.width).slice(0, ROWS_AT_A_TIME);
		const rest = rows.length - widest.length;
		return make("div", title.toLowerCase(),
			make("table", "",
				make("thead", "", make("tr", "", ...columns.map((column) => make("th", column.classes, column.title)))),
				make("tbody", "", ...choosableRows(widest, columns, onChoose))),
			!rows.length ? make("p", "empty", tree.data.flat ? "Not recorded" : "None") :
				rest ? make("p", "empty", `And ${counted(rest, "smaller one")}`) : "");
	};
	return [table("Callers", tree.callers(frame)), table("Callees", tree.callees(frame))];
}

/** @param {Wording} wording @param {SourceFile} file @param {LineCosts} costs */
function sourceTable(wording, file, costs) {
	const CONTEXT_LINES = 5;
	const texts = new Map(file.lines), most = Math.max(...Array.from(costs.values(), (cost) => cost.total));
	const numbers = new Set(costs.keys());
	for (const line of costs.keys()) {
		for (let near = line - CONTEXT_LINES; line && near <= line + CONTEXT_LINES; near++) {
			numbers.add(texts.has(near) ? near : line);
		}
	}
	const rows = [...numbers].sort((a, b) => a - b).map((line, index) => {
		const { self = 0, total = 0 } = costs.get(line) ?? {};
		const row = make("tr", "",
			...[self, total].map((cost) => make("td", "number", cost ? wording.cost(cost) : "")),
			make("td", "line", String(line || "")),
			make("td", "code", line ? texts.get(line) ?? "" : "(code without a line)"));
		row.classList.toggle("gap", index > 0 && !numbers.has(line - 1));
		row.classList.toggle("hot", total > 0);
		row.classList.toggle("hottest", total === most);
		row.style.setProperty("--share", `${100 * total / most}%`);
		return row;
	});
	const headings = ["Self", "Total", "Line"].map((title) => make("th", "number", title));
	const path = Object.assign(make("th", "", file.path.replace(/.*\//, "")), { title: printable(file.path) });
	return make("table", "source", make("thead", "", make("tr", "", ...headings, path)), make("tbody", "", ...rows));
}

/** @param {Wording} wording @param {number} frame */
function sourceTables(wording, frame) {
	const files = [...wording.tree.lines(frame)].sort((a, b) => b[1].size - a[1].size);
	if (!files.length) {
		return [make("p", "empty", "No source. A function needs 0.1% of the samples, and the binary " +
			"that was sampled must be at hand with its debug information (compile with -g).")];
	}
	return files.map(([file, costs]) => {
		const notice = file.found ? file.change : `${file.path} could not be read.`;
		return make("div", "", notice ? make("p", "notice", notice) : "", sourceTable(wording, file, costs));
	});
}
