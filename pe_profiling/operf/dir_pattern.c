#include "pe_profiling/operf/dir_pattern.h"

#include <inttypes.h>
#include <unistd.h>

#include "libutil/error.h"
#include "libutil/text.h"

/* Slurm's comes last: under mpirun inside a job, it numbers the nodes, not the ranks. */
static const char *const rank_variables[] = { "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
					      "SLURM_PROCID", NULL };

static bool put_rank(GString *out, GError **error)
{
	g_autofree char *names = NULL;
	uint64_t rank;

	for (const char *const *name = rank_variables; *name; name++) {
		if (g_getenv(*name) && op_parse_u64(g_getenv(*name), 10, &rank)) {
			g_string_append_printf(out, "%" PRIu64, rank);
			return true;
		}
	}
	names = g_strjoinv(", ", (char **)rank_variables);
	return op_fail(error, OP_ERROR_INVALID,
		       "--session-dir has %%r, but there is no rank in any of %s.\n"
		       "Start operf under mpirun or srun, or use %%p for its process id.",
		       names);
}

char *op_expand_dir_pattern(const char *pattern, GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);

	for (const char *at = pattern; *at; at++) {
		if (*at != '%' || !at[1] || !strchr("hpr%", at[1]) || *++at == '%')
			g_string_append_c(out, *at);
		else if (*at == 'h')
			g_string_append(out, g_get_host_name());
		else if (*at == 'p')
			g_string_append_printf(out, "%d", getpid());
		else if (!put_rank(out, error))
			return NULL;
	}
	return g_string_free(g_steal_pointer(&out), false);
}
