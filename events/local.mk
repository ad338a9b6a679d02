written_event_files = \
	i386/arch_perfmon/events i386/arch_perfmon/unit_masks \
	x86-64/generic/events x86-64/generic/unit_masks

event_sources = \
	events/corrections \
	events/spellings/broadwell \
	events/spellings/family10 \
	events/spellings/family15h \
	events/spellings/goldmont \
	events/spellings/haswell \
	events/spellings/ivybridge \
	events/spellings/nehalem \
	events/spellings/sandybridge \
	events/spellings/silvermont \
	events/spellings/skylake \
	events/spellings/westmere

EXTRA_DIST += $(written_event_files:%=events/%) $(event_sources)

noinst_PROGRAMS += events/generate
events_generate_SOURCES = events/from_spellings.c events/generate.c events/generate.h
events_generate_LDADD = $(OP_ARCHIVES) $(PFM_LIBS)
if HAVE_PFM
events_generate_SOURCES += events/from_libpfm4.c
endif

# The build tree is laid out like an installation, so the programs find their data in both.
noinst_DATA += events/generated
CLEANFILES += events/generated
share/oprofile/%: events/%
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $< >$@

events/generated: events/generate$(EXEEXT) $(event_sources) $(written_event_files:%=share/oprofile/%)
	$(AM_V_GEN)events/generate$(EXEEXT) $(srcdir)/events share/oprofile && touch $@

# Which tables there are is known only once they are made.
list_event_files = cd share/oprofile && ls */*/events */*/unit_masks

install-data-local: events/generated
	for file in $$($(list_event_files)); do \
		$(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$${file%/*}" && \
		$(INSTALL_DATA) share/oprofile/$$file "$(DESTDIR)$(pkgdatadir)/$$file" || exit; \
	done

.PHONY: uninstall-events
uninstall-local: uninstall-events
uninstall-events: events/generated
	for file in $$($(list_event_files)); do rm -f "$(DESTDIR)$(pkgdatadir)/$$file"; done

clean-local:
	rm -rf share/oprofile
