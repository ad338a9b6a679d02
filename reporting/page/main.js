// Connects the controls to the views.
"use strict";

/**
 * A test of names for what was typed: text in any letter case, or a /pattern/.
 * @param {string} query
 */
function matcher(query) {
	const lower = query.toLowerCase();
	try {
		if (/^\/.+\/$/.test(query)) {
			const pattern = new RegExp(query.slice(1, -1));
			return (/** @type {string} */ name) => pattern.test(name);
		}
	} catch {
		// It is no pattern, so it is text.
	}
	return (/** @type {string} */ name) => name.toLowerCase().includes(lower);
}

class Report {
	/** @param {Data} data */
	constructor(data) {
		this.data = data;
		this.threadOf = data.series.map((series) => this.threadName(series));
		this.chosenFrame = -1;
		byId("event").append(...data.measures.map(({ name }, i) => new Option(name, String(i))));
		this.listThreads();
		this.wording = this.load();
		this.table = new FunctionTable((frame) => this.choose(frame));
		this.graph = new FlameGraph(this.wording, (frame) => this.choose(frame));
		byId("title").textContent = byId("title").title = document.title = printable(data.title);
		byId("legend").append(...legend(data));
		byId("flat").hidden = !data.flat;
		byId("show-source").checked = data.flat;
		byId("inlines-choice").hidden = !data.frames.some((frame) => frame.inlined);
		this.show();
		this.listen();
		byId("flame").focus();
	}

	/**
	 * Thread ids differ from run to run, so a comparison goes by name.
	 * @param {Series} series
	 */
	threadName({ name, tid, run }) {
		const { baseline, runs } = this.data;
		return baseline || tid === null ? name : `${name} ${tid}${runs.length > 1 ? `, run ${run + 1}` : ""}`;
	}

	/** The busiest first.  A thread's value is its first series. */
	listThreads() {
		const { leaves, series } = this.data, select = byId("thread"), previous = select.value;
		/** @type {Map<string, {value: string, cost: number}>} */
		const threads = new Map();
		const threadOf = this.threadOf.map((name, i) => entry(threads, name, () => ({ value: String(i), cost: 0 })));
		const measure = Number(byId("event").value);
		let whole = 0;
		for (let i = 0; i < leaves.length; i += 4) {
			const cost = series[leaves[i + 1]].measure === measure ? leaves[i + 3] : 0;
			threadOf[leaves[i + 1]].cost += cost;
			whole += cost;
		}
		select.replaceChildren(new Option("All threads", ""));
		for (const [name, { value, cost }] of [...threads].sort((a, b) => b[1].cost - a[1].cost)) {
			select.append(new Option(`${printable(name)} (${percent(cost, whole)})`, value));
		}
		select.value = previous;
	}

	load() {
		const measure = Number(byId("event").value), thread = byId("thread").value;
		const chosen = this.data.series.map((series, i) =>
			series.measure === measure && (!thread || this.threadOf[i] === this.threadOf[Number(thread)]));
		return new Wording(new Tree(this.data, chosen, byId("inlines").checked), this.data.measures[measure].isTime);
	}

	reload() {
		this.wording = this.load();
		this.show();
	}

	show() {
		const { wording, table } = this;
		byId("summary").replaceChildren(...summary(wording, this.data.measures[Number(byId("event").value)].name));
		table.show(wording);
		this.showGraph();
		this.showMatched();
		const kept = table.rows.find((row) => row.frame === this.chosenFrame) ?? table.rows[0];
		this.chosenFrame = kept?.frame ?? -1;
		table.mark(this.chosenFrame);
		this.showDetails();
	}

	showGraph() {
		this.graph.show(this.wording, byId("inverted").checked);
	}

	/** @param {number} frame */
	choose(frame) {
		const hadFocus = byId("details").contains(document.activeElement);
		this.chosenFrame = this.graph.chosenFrame = frame;
		this.table.mark(frame);
		this.graph.draw();
		this.showDetails();
		if (hadFocus) {
			byId("details").focus();
		}
	}

	showDetails() {
		const { wording, chosenFrame: frame } = this, details = byId("details");
		byId("chosen").replaceChildren(...frame < 0 ? [] : frameLabel(this.data.frames[frame]));
		details.replaceChildren(...frame < 0 ? [make("p", "empty", "No samples")] :
			byId("show-source").checked ? sourceTables(wording, frame) :
				callTables(wording, frame, (other) => this.choose(other)));
		const hottest = details.querySelector(".hottest");
		details.scrollTo(0, 0);
		if (hottest) {
			const offset = hottest.getBoundingClientRect().top - details.getBoundingClientRect().top;
			details.scrollTop = offset > details.clientHeight - 40 ? offset - details.clientHeight / 2 : 0;
		}
	}

	search() {
		const query = byId("search").value.trim(), test = matcher(query);
		this.graph.matches = this.table.matches =
			query ? this.data.frames.map(({ name, kind }) => kind !== "group" && test(name)) : null;
		this.showMatched();
		this.table.fill();
		this.graph.draw();
	}

	showMatched() {
		const { tree } = this.wording, { matches } = this.table;
		byId("legend").style.visibility = matches ? "hidden" : "";
		byId("matched").textContent =
			matches ? `${percent(tree.weightOf(matches).width, tree.whole.width)} matched` : "";
	}

	listen() {
		/** @param {string} id */
		const open = (id) => /** @type {HTMLDialogElement} */ (document.getElementById(id)).showModal();
		/** @type {[string, string, () => void][]} */
		const actions = [
			["event", "change", () => {
				this.listThreads();
				this.reload();
			}],
			["thread", "change", () => this.reload()],
			["inlines", "change", () => this.reload()],
			["top-down", "change", () => this.showGraph()],
			["inverted", "change", () => this.showGraph()],
			["show-calls", "change", () => this.showDetails()],
			["show-source", "change", () => this.showDetails()],
			["search", "input", () => this.search()],
			["reset", "click", () => {
				this.graph.zoom(this.graph.root);
				byId("flame").focus();
			}],
			["show-keys", "click", () => open("keys-dialog")],
			["show-facts", "click", () => {
				byId("facts").replaceChildren(...allFacts(this.data));
				open("facts-dialog");
			}],
		];
		for (const [id, type, action] of actions) {
			byId(id).addEventListener(type, action);
		}
		for (const dialog of document.querySelectorAll("dialog")) {
			dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
		}
		addEventListener("keydown", (event) => this.press(event));
	}

	escape() {
		if (byId("search").value || document.activeElement === byId("search")) {
			byId("search").value = "";
			this.search();
			byId("flame").focus();
		} else {
			byId("reset").click();
		}
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		const toTable = () => /** @type {?HTMLElement} */ (this.table.body.querySelector("[tabindex='0']"))?.focus();
		/** @type {Record<string, (() => void) | undefined>} */
		const keys = event.target === byId("search") ? { Enter: toTable } : {
			"/": () => byId("search").select(),
			"?": () => byId("show-keys").click(),
			i: () => byId(byId("inverted").checked ? "top-down" : "inverted").click(),
			n: () => byId("inlines").click(),
			c: () => byId("show-calls").click(),
			s: () => byId("show-source").click(),
			r: () => byId("show-facts").click(),
			g: () => byId("flame").focus(),
			t: toTable,
		};
		const action = event.key === "Escape" ? () => this.escape() : keys[event.key];
		const isTaken = event.ctrlKey || event.metaKey || event.altKey ||
			event.target instanceof HTMLSelectElement || document.querySelector("dialog[open]");
		if (action && !isTaken) {
			event.preventDefault();
			action();
		}
	}
}

new Report(JSON.parse(byId("data").textContent ?? ""));
