# What the HTML report and the SVG picture carry in them.  Each .inc is the initializer of a string.
page_includes = reporting/page/report.html.inc reporting/page/report.css.inc \
	reporting/page/report.js.inc reporting/page/picture.css.inc reporting/page/picture.js.inc
BUILT_SOURCES += $(page_includes)
CLEANFILES += $(page_includes)
page_scripts = reporting/page/model.js reporting/page/text.js reporting/page/flame.js \
	reporting/page/tables.js reporting/page/facts.js reporting/page/main.js
EXTRA_DIST += $(page_scripts) reporting/page/report.html reporting/page/report.css \
	reporting/page/colours.css reporting/page/picture.css reporting/page/picture.js

reporting/page/report.html.inc: reporting/page/report.html
reporting/page/report.css.inc: reporting/page/colours.css reporting/page/report.css
reporting/page/report.js.inc: $(page_scripts)
reporting/page/picture.css.inc: reporting/page/colours.css reporting/page/picture.css
reporting/page/picture.js.inc: reporting/page/picture.js

# Browsers drop carriage returns before they compare a script with its digest.
$(page_includes):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	{ cat $^ | tr -d '\r' | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'; echo 0; } >$@
