# What several of these programs share.
noinst_LIBRARIES += pe_profiling/libperf.a
pe_profiling_libperf_a_SOURCES = \
	pe_profiling/buffers.c \
	pe_profiling/buffers.h \
	pe_profiling/cpus.c \
	pe_profiling/cpus.h \
	pe_profiling/dir_pattern.c \
	pe_profiling/dir_pattern.h \
	pe_profiling/host_code.c \
	pe_profiling/host_code.h \
	pe_profiling/negotiate.c \
	pe_profiling/negotiate.h \
	pe_profiling/overlap.c \
	pe_profiling/overlap.h \
	pe_profiling/perf_event.c \
	pe_profiling/perf_event.h \
	pe_profiling/procfs.c \
	pe_profiling/procfs.h \
	pe_profiling/pump.c \
	pe_profiling/pump.h \
	pe_profiling/refusal.c \
	pe_profiling/refusal.h \
	pe_profiling/resync.c \
	pe_profiling/resync.h \
	pe_profiling/ring.c \
	pe_profiling/ring.h \
	pe_profiling/sampler.c \
	pe_profiling/sampler.h \
	pe_profiling/stack_sampling.c \
	pe_profiling/stack_sampling.h \
	pe_profiling/target.c \
	pe_profiling/target.h \
	pe_profiling/tasks.c \
	pe_profiling/tasks.h

bin_PROGRAMS += bin/operf
bin_operf_LDADD = pe_profiling/libperf.a $(OP_ARCHIVES)
bin_operf_SOURCES = \
	pe_profiling/operf.c \
	pe_profiling/operf_messages.c \
	pe_profiling/operf_messages.h \
	pe_profiling/operf_options.c \
	pe_profiling/operf_options.h \
	pe_profiling/operf_output.c \
	pe_profiling/operf_output.h \
	pe_profiling/withheld.c \
	pe_profiling/withheld.h

bin_PROGRAMS += bin/ocount
bin_ocount_LDADD = pe_profiling/libperf.a $(OP_ARCHIVES)
bin_ocount_SOURCES = \
	pe_profiling/counters.c \
	pe_profiling/counters.h \
	pe_profiling/ocount.c \
	pe_profiling/ocount_events.c \
	pe_profiling/ocount_events.h \
	pe_profiling/ocount_options.c \
	pe_profiling/ocount_options.h \
	pe_profiling/ocount_output.c \
	pe_profiling/ocount_output.h

bin_PROGRAMS += bin/op-check-perfevents
bin_op_check_perfevents_LDADD = pe_profiling/libperf.a $(OP_ARCHIVES)
bin_op_check_perfevents_SOURCES = pe_profiling/op_check_perfevents.c

# What the programs that read recordings share.
noinst_LIBRARIES += pe_profiling/libintake.a
pe_profiling_libintake_a_SOURCES = \
	pe_profiling/intake.c \
	pe_profiling/intake.h \
	pe_profiling/recorded_code.c \
	pe_profiling/recorded_code.h \
	pe_profiling/recorded_events.c \
	pe_profiling/recorded_events.h

bin_PROGRAMS += bin/opimport
bin_opimport_LDADD = pe_profiling/libintake.a $(OP_ARCHIVES)
bin_opimport_SOURCES = \
	pe_profiling/opimport.c \
	pe_profiling/opimport_abi.c \
	pe_profiling/opimport_abi.h

bin_PROGRAMS += bin/ophelp
bin_ophelp_LDADD = $(OP_ARCHIVES)
bin_ophelp_SOURCES = \
	pe_profiling/ophelp.c \
	pe_profiling/ophelp_listing.c \
	pe_profiling/ophelp_listing.h \
	pe_profiling/ophelp_print.c \
	pe_profiling/ophelp_query.c \
	pe_profiling/ophelp_query.h

bin_PROGRAMS += bin/opscript
bin_opscript_LDADD = pe_profiling/libintake.a $(OP_ARCHIVES)
bin_opscript_SOURCES = \
	pe_profiling/opscript.c \
	pe_profiling/script_child.c \
	pe_profiling/script_child.h \
	pe_profiling/script_json.c \
	pe_profiling/script_starter.c \
	pe_profiling/script_starter.h \
	pe_profiling/script_stats.c \
	pe_profiling/script_stats.h \
	pe_profiling/script_stream.c \
	pe_profiling/script_stream.h \
	pe_profiling/script_text.c \
	pe_profiling/tracepoints.h
if HAVE_TRACEEVENT
bin_opscript_SOURCES += \
	pe_profiling/fault_guard.c \
	pe_profiling/fault_guard.h \
	pe_profiling/tracepoints.c
else
bin_opscript_SOURCES += pe_profiling/tracepoints_none.c
endif
