# bash-completion loads the file that is named after the command.
completiondir = $(datadir)/bash-completion/completions
completed = $(notdir $(bin_PROGRAMS))

install-data-hook:
	$(MKDIR_P) "$(DESTDIR)$(completiondir)"
	for name in $(completed); do \
		$(INSTALL_DATA) $(srcdir)/scripts/completion.bash "$(DESTDIR)$(completiondir)/$$name" || exit; \
	done

.PHONY: uninstall-completion
uninstall-local: uninstall-completion
uninstall-completion:
	for name in $(completed); do rm -f "$(DESTDIR)$(completiondir)/$$name"; done
