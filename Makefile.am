ACLOCAL_AMFLAGS = -I m4

# Scripts look for OProfile's data under its own name.
pkgdatadir = $(datadir)/oprofile
pkglibdir = $(libdir)/oprofile

AM_CPPFLAGS = -include config.h -I$(top_srcdir) -DOP_DATADIR='"$(pkgdatadir)"' \
	$(GLIB_CFLAGS) $(POPT_CFLAGS) $(DW_CFLAGS) $(XML_CFLAGS) $(LZMA_CFLAGS) $(ZLIB_CFLAGS) \
	$(ZSTD_CFLAGS) $(TRACEEVENT_CFLAGS) $(JSON_CFLAGS) $(DEFLATE_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wstrict-prototypes -Wmissing-prototypes -Wshadow \
	-Wformat=2 -Wno-format-nonliteral $(WERROR)
ARFLAGS = cr

# Every program is offered every library; the linker keeps those that it uses.
AM_LDFLAGS = -Wl,--as-needed
LIBS = $(DW_LIBS) $(DEFLATE_LIBS) $(BFD_LIBS) $(IBERTY_LIBS) $(JSON_LIBS) $(LZMA_LIBS) $(ZLIB_LIBS) \
	$(ZSTD_LIBS) $(TRACEEVENT_LIBS) $(IPT_LIBS) $(POPT_LIBS) $(GLIB_LIBS) -ldl -lm
OP_ARCHIVES = libop/libop.a libutil/libutil.a

bin_PROGRAMS =
check_PROGRAMS =
noinst_PROGRAMS =
noinst_LIBRARIES = $(OP_ARCHIVES)
libop_libop_a_SOURCES =
dist_doc_DATA = README.md NEWS
noinst_DATA =
BUILT_SOURCES =
CLEANFILES =
LINT_CPPFLAGS =
EXTRA_DIST = autogen.sh examples scripts \
	debian/changelog debian/control debian/copyright debian/rules debian/source

include libutil/local.mk
include libop/event/local.mk
include libop/record/local.mk
include libop/image/local.mk
include libop/session/local.mk
include libop/convert/local.mk
include libop/profile/local.mk
include pe_profiling/local.mk
include reporting/local.mk
include agents/local.mk
include events/local.mk
include testsuite/local.mk
include bench/local.mk
include doc/local.mk
include scripts/local.mk

uninstall-hook:
	for directory in "$(pkgdatadir)" "$(pkglibdir)" "$(schemadir)" "$(docdir)"; do \
		test ! -d "$(DESTDIR)$$directory" || find "$(DESTDIR)$$directory" -type d -empty -delete; \
	done

.PHONY: print-lint-flags
print-lint-flags:
	@echo -I. $(AM_CPPFLAGS) $(LINT_CPPFLAGS) $(AM_CFLAGS)
