# The output formats, and what the report tools share.
noinst_LIBRARIES += reporting/libreport.a
reporting_libreport_a_SOURCES = \
	reporting/request.c \
	reporting/request.h \
	reporting/source_search.c \
	reporting/source_search.h \
	reporting/source_text.c \
	reporting/source_text.h \
	reporting/terminal.c \
	reporting/terminal.h \
	reporting/text.c \
	reporting/text.h \
	reporting/formats/callgrind.c \
	reporting/formats/export.c \
	reporting/formats/export.h \
	reporting/formats/flame.c \
	reporting/formats/flame.h \
	reporting/formats/folded.c \
	reporting/formats/formats.c \
	reporting/formats/formats.h \
	reporting/formats/html.c \
	reporting/formats/html_source.c \
	reporting/formats/html_source.h \
	reporting/formats/json_report.c \
	reporting/formats/pprof.c \
	reporting/formats/speedscope.c \
	reporting/formats/svg.c \
	reporting/formats/xml_head.c \
	reporting/formats/xml_report.c \
	reporting/formats/xml_report.h \
	reporting/formats/xml_tables.c \
	reporting/listings/call_graph_listing.c \
	reporting/listings/change_listing.c \
	reporting/listings/columns.c \
	reporting/listings/columns.h \
	reporting/listings/image_summary.c \
	reporting/listings/listing.c \
	reporting/listings/listing.h \
	reporting/listings/symbol_listing.c \
	reporting/listings/thread_listing.c
include reporting/page/local.mk

bin_PROGRAMS += bin/opreport
bin_opreport_LDADD = reporting/libreport.a $(OP_ARCHIVES)
bin_opreport_SOURCES = \
	reporting/opreport/opreport.c \
	reporting/opreport/opreport_diff.c \
	reporting/opreport/opreport_diff.h \
	reporting/opreport/opreport_options.c \
	reporting/opreport/opreport_options.h

bin_PROGRAMS += bin/opannotate
bin_opannotate_LDADD = reporting/libreport.a $(OP_ARCHIVES)
bin_opannotate_SOURCES = \
	reporting/opannotate/annotation.c \
	reporting/opannotate/annotation.h \
	reporting/opannotate/assembly_listing.c \
	reporting/opannotate/assembly_listing.h \
	reporting/opannotate/assembly_source.c \
	reporting/opannotate/assembly_source.h \
	reporting/opannotate/objdump_params.c \
	reporting/opannotate/objdump_params.h \
	reporting/opannotate/opannotate.c \
	reporting/opannotate/opannotate_assembly.c \
	reporting/opannotate/opannotate_assembly.h \
	reporting/opannotate/opannotate_options.c \
	reporting/opannotate/opannotate_options.h \
	reporting/opannotate/opannotate_source.c \
	reporting/opannotate/opannotate_source.h

bin_PROGRAMS += bin/opgprof
bin_opgprof_LDADD = reporting/libreport.a $(OP_ARCHIVES)
bin_opgprof_SOURCES = \
	reporting/opgprof/gmon.c \
	reporting/opgprof/gmon.h \
	reporting/opgprof/opgprof.c

bin_PROGRAMS += bin/oparchive
bin_oparchive_LDADD = reporting/libreport.a $(OP_ARCHIVES)
bin_oparchive_SOURCES = \
	reporting/oparchive/archive.c \
	reporting/oparchive/archive.h \
	reporting/oparchive/archive_session.c \
	reporting/oparchive/archive_session.h \
	reporting/oparchive/oparchive.c
