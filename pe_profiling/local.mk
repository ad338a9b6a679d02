# What the programs that open events share.
noinst_LIBRARIES += pe_profiling/libperf.a
pe_profiling_libperf_a_SOURCES = \
	pe_profiling/live/buffers.c \
	pe_profiling/live/buffers.h \
	pe_profiling/live/cpus.c \
	pe_profiling/live/cpus.h \
	pe_profiling/live/host_code.c \
	pe_profiling/live/host_code.h \
	pe_profiling/live/negotiate.c \
	pe_profiling/live/negotiate.h \
	pe_profiling/live/overlap.c \
	pe_profiling/live/overlap.h \
	pe_profiling/live/parents.c \
	pe_profiling/live/parents.h \
	pe_profiling/live/perf_event.c \
	pe_profiling/live/perf_event.h \
	pe_profiling/live/procfs.c \
	pe_profiling/live/procfs.h \
	pe_profiling/live/pump.c \
	pe_profiling/live/pump.h \
	pe_profiling/live/refusal.c \
	pe_profiling/live/refusal.h \
	pe_profiling/live/resync.c \
	pe_profiling/live/resync.h \
	pe_profiling/live/ring.c \
	pe_profiling/live/ring.h \
	pe_profiling/live/sampler.c \
	pe_profiling/live/sampler.h \
	pe_profiling/live/stack_sampling.c \
	pe_profiling/live/stack_sampling.h \
	pe_profiling/live/stack_tops.c \
	pe_profiling/live/stack_tops.h \
	pe_profiling/live/target.c \
	pe_profiling/live/target.h \
	pe_profiling/live/tasks.c \
	pe_profiling/live/tasks.h

bin_PROGRAMS += bin/operf
bin_operf_LDADD = pe_profiling/libperf.a $(OP_ARCHIVES)
bin_operf_SOURCES = \
	pe_profiling/operf/dir_pattern.c \
	pe_profiling/operf/dir_pattern.h \
	pe_profiling/operf/operf.c \
	pe_profiling/operf/operf_messages.c \
	pe_profiling/operf/operf_messages.h \
	pe_profiling/operf/operf_options.c \
	pe_profiling/operf/operf_options.h \
	pe_profiling/operf/operf_output.c \
	pe_profiling/operf/operf_output.h \
	pe_profiling/operf/withheld.c \
	pe_profiling/operf/withheld.h

bin_PROGRAMS += bin/ocount
bin_ocount_LDADD = pe_profiling/libperf.a $(OP_ARCHIVES)
bin_ocount_SOURCES = \
	pe_profiling/ocount/counters.c \
	pe_profiling/ocount/counters.h \
	pe_profiling/ocount/ocount.c \
	pe_profiling/ocount/ocount_events.c \
	pe_profiling/ocount/ocount_events.h \
	pe_profiling/ocount/ocount_options.c \
	pe_profiling/ocount/ocount_options.h \
	pe_profiling/ocount/ocount_output.c \
	pe_profiling/ocount/ocount_output.h

bin_PROGRAMS += bin/op-check-perfevents
bin_op_check_perfevents_LDADD = pe_profiling/libperf.a $(OP_ARCHIVES)
bin_op_check_perfevents_SOURCES = pe_profiling/op_check_perfevents.c

# What the programs that read recordings share.
noinst_LIBRARIES += pe_profiling/libintake.a
pe_profiling_libintake_a_SOURCES = \
	pe_profiling/intake/given_vdso.c \
	pe_profiling/intake/given_vdso.h \
	pe_profiling/intake/intake.c \
	pe_profiling/intake/intake.h \
	pe_profiling/intake/recorded_code.c \
	pe_profiling/intake/recorded_code.h \
	pe_profiling/intake/recorded_events.c \
	pe_profiling/intake/recorded_events.h

bin_PROGRAMS += bin/opimport
bin_opimport_LDADD = pe_profiling/libintake.a $(OP_ARCHIVES)
bin_opimport_SOURCES = \
	pe_profiling/opimport/opimport.c \
	pe_profiling/opimport/opimport_abi.c \
	pe_profiling/opimport/opimport_abi.h

bin_PROGRAMS += bin/ophelp
bin_ophelp_LDADD = $(OP_ARCHIVES)
bin_ophelp_SOURCES = \
	pe_profiling/ophelp/ophelp.c \
	pe_profiling/ophelp/ophelp_listing.c \
	pe_profiling/ophelp/ophelp_listing.h \
	pe_profiling/ophelp/ophelp_print.c \
	pe_profiling/ophelp/ophelp_query.c \
	pe_profiling/ophelp/ophelp_query.h

bin_PROGRAMS += bin/opscript
bin_opscript_LDADD = pe_profiling/libintake.a $(OP_ARCHIVES)
bin_opscript_SOURCES = \
	pe_profiling/opscript/fault_guard.c \
	pe_profiling/opscript/fault_guard.h \
	pe_profiling/opscript/opscript.c \
	pe_profiling/opscript/script_child.c \
	pe_profiling/opscript/script_child.h \
	pe_profiling/opscript/script_json.c \
	pe_profiling/opscript/script_starter.c \
	pe_profiling/opscript/script_starter.h \
	pe_profiling/opscript/script_stats.c \
	pe_profiling/opscript/script_stats.h \
	pe_profiling/opscript/script_stream.c \
	pe_profiling/opscript/script_stream.h \
	pe_profiling/opscript/script_text.c \
	pe_profiling/opscript/tracepoints.h
if HAVE_TRACEEVENT
bin_opscript_SOURCES += pe_profiling/opscript/tracepoints.c
else
bin_opscript_SOURCES += pe_profiling/opscript/tracepoints_none.c
endif
