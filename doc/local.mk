dist_man_MANS = \
	doc/ocount.1 \
	doc/op-check-perfevents.1 \
	doc/opannotate.1 \
	doc/oparchive.1 \
	doc/operf.1 \
	doc/opgprof.1 \
	doc/ophelp.1 \
	doc/opimport.1 \
	doc/opreport.1 \
	doc/opscript.1

# They keep their directory, so that the links of the README hold where it is installed.
nobase_dist_doc_DATA = \
	doc/architecture.md \
	doc/comparing.md \
	doc/contributing.md \
	doc/events.md \
	doc/exports.md \
	doc/formats.md \
	doc/html.md \
	doc/importing.md \
	doc/jit.md \
	doc/limits.md \
	doc/migrating.md \
	doc/names.md \
	doc/report.png \
	doc/performance.md \
	doc/stacks.md \
	doc/tutorial.md

# Where the readers of OProfile's XML look for it.
schemadir = $(datadir)/doc/oprofile
dist_schema_DATA = doc/ophelp.xsd doc/opreport.xsd
