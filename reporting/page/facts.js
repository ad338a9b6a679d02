// What the page says about the run as a whole.
"use strict";

/**
 * What is missing from some runs, in a phrase for each cause.
 * @param {Run[]} runs
 */
function losses(runs) {
	/** @param {(run: Run) => number} count */
	const sum = (count) => runs.reduce((total, run) => total + count(run), 0);
	const lost = sum((run) => run.lost), unmapped = sum((run) => run.unmapped);
	const taken = sum((run) => run.attributed) + unmapped + lost;
	const throttles = sum((run) => run.throttles), unfinished = sum((run) => Number(!run.finished));
	return [
		lost ? `${counted(lost, "sample")} lost (${percent(lost, taken)})` : "",
		unmapped ? `${counted(unmapped, "sample")} outside any mapping` : "",
		throttles ? `throttled ${counted(throttles, "time")}` : "",
		unfinished ? counted(unfinished, "unfinished recording") : "",
	].filter(Boolean);
}

/** @param {Wording} wording @param {string} event */
function summary(wording, event) {
	const { whole, data: { runs, baseline, warnings } } = wording.tree;
	const missing = losses([...runs, ...baseline?.runs ?? []]);
	return [
		make("span", "", make("b", "", baseline ? wording.describe(whole) : wording.cost(whole.cost)), ` ${event}`),
		...baseline ? [] : [make("span", "", counted(whole.samples, "sample"))],
		missing.length ? make("span", "loss", missing.join(", ")) : make("span", "", "none lost"),
		...warnings.length ? [make("span", "loss", `${counted(warnings.length, "note")} in the run details`)] : [],
	];
}

/** @param {Run[]} runs @param {string} title */
function runFacts(runs, title) {
	return runs.flatMap((run, index) => [
		make("h3", "", runs.length > 1 ? `${title} ${index + 1}` : title),
		definitions([
			["Command", make("code", "", run.command || "unknown")],
			["Host", run.host || "unknown"],
			["Started", run.started ? new Date(1000 * run.started).toLocaleString() : "unknown"],
			["Duration", run.seconds ? `${run.seconds.toFixed(2)} s` : "unknown"],
			["Samples", WHOLE_NUMBER.format(run.attributed)],
			["Losses", losses([run]).join(", ") || "none"],
			["Session", make("code", "", run.session)],
		]),
	]);
}

/** @param {Data} data */
function allFacts({ runs, baseline, warnings }) {
	return [
		...warnings.map((text) => make("p", "notice", ...text.split("\n").map((line) => make("div", "", line)))),
		...runFacts(baseline?.runs ?? [], "Before"),
		...runFacts(runs, baseline ? "After" : "Run"),
	];
}

/** @param {Data} data */
function legend({ frames, baseline }) {
	const kinds = new Set(frames.map((frame) => frame.kind));
	const keys = baseline ? [["more", "costs more"], ["less", "costs less"], ["group", "within noise"]] :
		["program", "library", "kernel", "generated"].filter((kind) => kinds.has(kind)).map((kind) => [kind, kind]);
	return [...keys.map(([colour, text]) => make("span", "", dot(colour), text)),
		...frames.some((frame) => frame.inlined) ? [make("span", "inlined", "↳ inlined")] : []];
}
