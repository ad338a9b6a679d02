include_HEADERS = agents/opagent.h
pkglib_LTLIBRARIES = agents/libopagent.la
EXTRA_DIST += agents/opagent.map

# These go into other people's programs, which must not get the libraries that ours use.
$(pkglib_LTLIBRARIES): private LIBS = -lpthread
# Nor have those programs the runtime of a sanitizer.
$(pkglib_LTLIBRARIES): CFLAGS := $(filter-out -fsanitize=%,$(CFLAGS))

agents_libopagent_la_SOURCES = agents/arch.h agents/opagent.c libop/image/agent_dump.h
agents_libopagent_la_LDFLAGS = $(AM_LDFLAGS) -version-info 1:1:0 \
	-Wl,--version-script=$(srcdir)/agents/opagent.map
EXTRA_agents_libopagent_la_DEPENDENCIES = agents/opagent.map

if HAVE_JDK
pkglib_LTLIBRARIES += agents/libjvmti_oprofile.la
# It has its own copy of libopagent, so that this one file can be taken into a container.
agents_libjvmti_oprofile_la_SOURCES = agents/jvmti.c $(agents_libopagent_la_SOURCES)
agents_libjvmti_oprofile_la_CPPFLAGS = $(AM_CPPFLAGS) $(JDK_CPPFLAGS)
agents_libjvmti_oprofile_la_LDFLAGS = $(AM_LDFLAGS) -module -shared -avoid-version \
	-export-symbols-regex '^Agent_'
LINT_CPPFLAGS += $(JDK_CPPFLAGS)
endif
