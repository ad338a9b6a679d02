// In the SVG flame graph, a click zooms to a box and Escape zooms out.
"use strict";

{
	const boxes = Array.from(document.querySelectorAll("svg svg"), (element) => {
		const [x, y, width] = ["x", "y", "width"].map(
			(name) => parseFloat(element.getAttribute(name) ?? ""));
		return { element, x, y, width };
	});

	/** @param {(typeof boxes)[number]} target */
	const zoom = (target) => {
		for (const { element, x, width } of boxes) {
			const left = Math.max(0, (x - target.x) / target.width);
			const right = Math.min(1, (x + width - target.x) / target.width);
			element.setAttribute("x", `${100 * left}%`);
			element.setAttribute("width", `${100 * Math.max(0, right - left)}%`);
		}
	};

	for (const box of boxes) {
		box.element.addEventListener("click", () => zoom(box));
	}
	addEventListener("keydown", (event) => event.key === "Escape" && zoom(boxes[0]));
}
