dist_man_MANS += doc/operf.1 doc/opreport.1 doc/opannotate.1
dist_doc_DATA += doc/formats.md

# Where the readers of OProfile's XML look for it.
schemadir = $(datadir)/doc/oprofile
dist_schema_DATA = doc/ophelp.xsd doc/opreport.xsd
dist_man_MANS += doc/opgprof.1 doc/oparchive.1
dist_doc_DATA += doc/comparing.md doc/exports.md
dist_man_MANS += doc/ophelp.1
dist_doc_DATA += doc/events.md
dist_man_MANS += doc/ocount.1 doc/op-check-perfevents.1
dist_doc_DATA += doc/jit.md doc/names.md
dist_doc_DATA += doc/contributing.md doc/tutorial.md
dist_doc_DATA += doc/stacks.md
dist_man_MANS += doc/opscript.1
dist_doc_DATA += doc/importing.md
dist_man_MANS += doc/opimport.1
dist_doc_DATA += doc/architecture.md
dist_doc_DATA += doc/html.md doc/report.png
dist_doc_DATA += doc/limits.md
dist_doc_DATA += doc/migrating.md
