event_files = \
	i386/arch_perfmon/events i386/arch_perfmon/unit_masks \
	x86-64/generic/events x86-64/generic/unit_masks

EXTRA_DIST += $(event_files:%=events/%)

# The build tree is laid out like an installation, so the programs find their data in both.
noinst_DATA += $(event_files:%=share/oprofile/%)
CLEANFILES += $(event_files:%=share/oprofile/%)
share/oprofile/%: events/%
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $< >$@

install-data-local: $(event_files:%=share/oprofile/%)
	for file in $(event_files); do \
		$(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$${file%/*}" && \
		$(INSTALL_DATA) share/oprofile/$$file "$(DESTDIR)$(pkgdatadir)/$$file" || exit; \
	done

uninstall-local:
	for file in $(event_files); do rm -f "$(DESTDIR)$(pkgdatadir)/$$file"; done
