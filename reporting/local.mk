# The output formats, and what the report tools share.
noinst_LIBRARIES += reporting/libreport.a
reporting_libreport_a_SOURCES = \
	reporting/annotation.c \
	reporting/annotation.h \
	reporting/call_graph_listing.c \
	reporting/callgrind.c \
	reporting/change_listing.c \
	reporting/columns.c \
	reporting/columns.h \
	reporting/export.c \
	reporting/export.h \
	reporting/terminal.c \
	reporting/terminal.h \
	reporting/flame.c \
	reporting/flame.h \
	reporting/folded.c \
	reporting/formats.c \
	reporting/formats.h \
	reporting/gmon.c \
	reporting/gmon.h \
	reporting/html.c \
	reporting/html_source.c \
	reporting/html_source.h \
	reporting/image_summary.c \
	reporting/json_report.c \
	reporting/listing.c \
	reporting/listing.h \
	reporting/objdump_params.c \
	reporting/objdump_params.h \
	reporting/pprof.c \
	reporting/request.c \
	reporting/request.h \
	reporting/source_search.c \
	reporting/source_search.h \
	reporting/source_text.c \
	reporting/source_text.h \
	reporting/speedscope.c \
	reporting/svg.c \
	reporting/symbol_listing.c \
	reporting/text.c \
	reporting/text.h \
	reporting/thread_listing.c \
	reporting/xml_head.c \
	reporting/xml_report.c \
	reporting/xml_report.h \
	reporting/xml_tables.c
include reporting/page/local.mk

bin_PROGRAMS += bin/opreport
bin_opreport_LDADD = reporting/libreport.a $(OP_ARCHIVES)
bin_opreport_SOURCES = \
	reporting/opreport.c \
	reporting/opreport_diff.c \
	reporting/opreport_diff.h \
	reporting/opreport_options.c \
	reporting/opreport_options.h

bin_PROGRAMS += bin/opannotate
bin_opannotate_LDADD = reporting/libreport.a $(OP_ARCHIVES)
bin_opannotate_SOURCES = \
	reporting/assembly_listing.c \
	reporting/assembly_listing.h \
	reporting/assembly_source.c \
	reporting/assembly_source.h \
	reporting/opannotate.c \
	reporting/opannotate_assembly.c \
	reporting/opannotate_assembly.h \
	reporting/opannotate_options.c \
	reporting/opannotate_options.h \
	reporting/opannotate_source.c \
	reporting/opannotate_source.h

bin_PROGRAMS += bin/opgprof
bin_opgprof_LDADD = reporting/libreport.a $(OP_ARCHIVES)
bin_opgprof_SOURCES = reporting/opgprof.c

bin_PROGRAMS += bin/oparchive
bin_oparchive_LDADD = reporting/libreport.a $(OP_ARCHIVES)
bin_oparchive_SOURCES = \
	reporting/archive.c \
	reporting/archive.h \
	reporting/archive_session.c \
	reporting/archive_session.h \
	reporting/oparchive.c
