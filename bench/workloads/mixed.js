// About a second of varied work for node: its compilers, collector, parser and regular expressions.
"use strict";

let total = 0;
for (let round = 0; round < 40; round++) {
	const table = new Map();
	for (let i = 0; i < 15000; i++) {
		table.set(`key${i}`, { i, text: String(i).repeat(3) });
	}
	const text = JSON.stringify([...table]);
	total += (text.match(/[a-z]+\d\d/g) || []).length;
	/** @type {[string, {text: string}][]} */
	const entries = JSON.parse(text);
	total += entries.sort((a, b) => a[1].text.localeCompare(b[1].text)).length;
	total += new Function("n", `let s = ${round}; while (n--) s += n % 7; return s;`)(500000);
}
console.log(total);
