EXTRA_DIST += bench/harness.py bench/run.py bench/rows bench/workloads

EXTRA_PROGRAMS += bench/measure
CLEANFILES += bench/measure
bench_measure_SOURCES = bench/measure.c

# `make bench ROWS="start record"` runs only those rows.
.PHONY: bench
bench: all bench/measure
	@$(srcdir)/scripts/private-mounts python3 -B $(srcdir)/bench/run.py . $(ROWS)
