#include <sys/utsname.h>
#include <unistd.h>

#include "libop/event/cpu_model.h"
#include "libop/event/resolver.h"
#include "libop/image/kernel.h"
#include "libutil/clock.h"
#include "pe_profiling/live/host_code.h"
#include "pe_profiling/live/negotiate.h"
#include "pe_profiling/live/procfs.h"
#include "pe_profiling/live/pump.h"
#include "pe_profiling/live/refusal.h"
#include "pe_profiling/live/target.h"
#include "pe_profiling/operf/operf_messages.h"
#include "pe_profiling/operf/operf_output.h"

/* Exit statuses, as in OProfile. */
enum {
	STATUS_RECORDING_FAILED = 2,
	STATUS_CONVERSION_FAILED = 4
};

#define LONGEST_WAIT_MS 200

typedef struct operf {
	operf_options options;
	GPtrArray *events, *notes;
	op_host_code host;
	struct op_recording_info info;
	op_store *store;
	op_session *session;
	op_target *target;
	op_sampler *sampler;
	op_cpu_watch *cpus;
	op_pump *pump;
	operf_output *output;
	uint64_t blocked_since; /* with --pid and --off-cpu, when sampling began; else 0 */
} operf;

static void operf_clear(operf *run)
{
	g_clear_pointer(&run->output, operf_output_free);
	g_clear_pointer(&run->pump, op_pump_free);
	g_clear_pointer(&run->cpus, op_cpu_watch_free);
	g_clear_pointer(&run->sampler, op_sampler_free);
	g_clear_pointer(&run->target, op_target_free);
	g_clear_pointer(&run->store, op_store_free);
	g_clear_pointer(&run->session, op_session_free);
	g_clear_pointer(&run->events, g_ptr_array_unref);
	g_clear_pointer(&run->notes, g_ptr_array_unref);
	op_recording_info_clear(&run->info);
	op_host_code_clear(&run->host);
	operf_options_clear(&run->options);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(operf, operf_clear)

/* All that can be refused before anything runs. */
static bool set_up(operf *run, GError **error)
{
	const operf_options *options = &run->options;
	g_autoptr(op_resolver) resolver = op_resolver_new(NULL);

	run->notes = g_ptr_array_new_with_free_func(g_free);
	run->events =
		op_resolve_events(resolver, options->events,
				  options->unwinding ? OP_FOR_STACKS : OP_FOR_SAMPLING, error);
	if (!run->events ||
	    (options->target == OP_TARGET_SYSTEM && !op_perf_check_system_wide(error)) ||
	    !op_negotiate_events(run->events, !options->events, options->target == OP_TARGET_SYSTEM,
				 run->notes, error) ||
	    (options->vmlinux && !op_host_code_use_vmlinux(&run->host, options->vmlinux, error)))
		return false;
	if (options->off_cpu)
		g_ptr_array_add(run->events, op_off_cpu_event(run->notes));
	run->store = op_store_open(options->session_dir, error);
	if (run->store)
		run->session = options->append ?
				       op_store_load_current(run->store, run->notes, error) :
				       op_session_new();
	op_cli_print_notes(run->notes);
	return run->session;
}

static void describe_run(operf *run)
{
	const operf_options *options = &run->options;
	struct op_recording_info *info = &run->info;
	struct utsname host = { 0 };

	uname(&host);
	if (options->target == OP_TARGET_COMMAND)
		info->command = g_strjoinv(" ", options->command);
	else
		info->command = options->pid ? g_strdup_printf("--pid %d", options->pid) :
					       g_strdup("--system-wide");
	info->host = g_strdup(host.nodename);
	info->kernel_release = g_strdup(host.release);
	info->kernel_build_id = op_kernel_build_id();
	info->cpu_type = op_host_cpu_type()->number;
	info->mhz = op_host_mhz();
	info->separate_thread = options->separate_thread;
	info->separate_cpu = options->separate_cpu;
	info->started = op_now(CLOCK_REALTIME);
	info->clock_origin = info->started - op_now(CLOCK_MONOTONIC);
}

static bool start_sampling(operf *run, GError **error)
{
	const operf_options *options = &run->options;
	struct op_sampling sampling = {
		.events = run->events,
		.unwinding = options->unwinding,
		.with_fields = options->keep_recording || options->lazy_conversion,
		.target = options->target,
	};
	int process = options->pid ? op_process_of(options->pid) : 0;

	if (options->pid && !process)
		return op_fail(error, OP_ERROR_NOT_FOUND, OP_NO_SUCH_PROCESS, options->pid);
	run->target = options->target == OP_TARGET_COMMAND ?
			      op_target_command(options->command, error) :
			      op_target_running(process, error);
	if (!run->target)
		return false;
	sampling.pid = op_target_pid(run->target);
	run->sampler = op_sampler_open(&sampling, error);
	if (!run->sampler)
		return false;
	run->cpus = op_sampler_watch_cpus(run->sampler);
	run->pump = op_pump_start(run->sampler, error);
	return run->pump;
}

static bool inject(const struct op_record *record, void *data, GError **error)
{
	operf *run = data;

	return op_sampler_inject(run->sampler, *record, operf_output_take, run->output, error);
}

/* A child that was forked while we attached has our events, but no record tells of it. */
static bool attach_to_target(operf *run, GError **error)
{
	int pid = op_target_pid(run->target);

	if (!op_describe_family(pid, inject, run, error))
		return false;
	if (pid && run->options.off_cpu)
		run->blocked_since = op_now(CLOCK_MONOTONIC);
	op_sampler_enable(run->sampler);
	return !run->blocked_since || op_describe_blocked(pid, inject, run, error);
}

/*
 * Only their own switches show which new children have our events and are blocked.  Those from
 * while we attached are moved to the end of that, and the stacks, which /proc may misname, dropped.
 */
static bool take_or_postpone(const struct op_record *record, void *data, GError **error)
{
	operf *run = data;

	if (record->time < run->blocked_since && record->type == PERF_RECORD_SWITCH) {
		struct op_record postponed = *record;

		postponed.time = run->blocked_since;
		return inject(&postponed, run, error);
	}
	return (record->time < run->blocked_since && record->type == PERF_RECORD_SAMPLE) ||
	       operf_output_take(record, run->output, error);
}

static bool samples_kernel(const operf *run)
{
	for (unsigned i = 0; i < run->events->len; i++)
		if (((const struct op_event *)run->events->pdata[i])->kernel)
			return true;
	return false;
}

static bool start(operf *run, GError **error)
{
	const op_host_code *host = &run->host;
	struct op_code_sources sources = { .local = true };

	if (!start_sampling(run, error))
		return false;
	operf_say_if_cramped(&run->options, op_sampler_room(run->sampler));
	op_host_code_load(&run->host, samples_kernel(run));
	if (samples_kernel(run) && !host->kernel)
		operf_say_kernel_hidden();
	describe_run(run);
	sources.clock_origin = run->info.clock_origin;
	sources.removes_dumps = !run->options.keep_recording;
	sources.kernel = host->kernel;
	sources.vdsos[OP_ABI_NATIVE] = host->vdso;
	run->output = operf_output_new(&run->options, run->store, run->session,
				       op_sampler_layout(run->sampler), &run->info);
	if (!op_target_start(run->target, error) ||
	    !operf_output_begin(run->output, &sources, error) ||
	    (host->kernel && !op_describe_kernel(host->kernel_path, host->kernel_start,
						 host->kernel_size, inject, run, error)) ||
	    (run->options.target != OP_TARGET_COMMAND && !attach_to_target(run, error)))
		return false;
	operf_say_started(&run->options, op_sampler_layout(run->sampler));
	return true;
}

static void check_cpus(const operf *run)
{
	g_autofree char *missed = op_cpu_watch_check(run->cpus);

	if (missed)
		operf_output_miss_cpus(run->output, missed);
}

static bool record(operf *run, GError **error)
{
	op_record_sink *sink = run->blocked_since ? take_or_postpone : operf_output_take;
	void *data = run->blocked_since ? (void *)run : run->output;
	struct pollfd target[OP_TARGET_POLL_COUNT];

	while (!op_target_is_over(run->target)) {
		bool at_checkpoint;

		/* Perf maps and symbol tables are read when a sample needs them, and can change. */
		if (operf_output_has_fleeting_code(run->output))
			op_pump_hurry(run->pump);
		op_target_fill_poll(run->target, target);
		at_checkpoint =
			op_pump_wait(run->pump, target, G_N_ELEMENTS(target), LONGEST_WAIT_MS);
		if (!op_pump_drain(run->pump, sink, data, error))
			return false;
		if (!at_checkpoint)
			continue;
		check_cpus(run);
		if (!operf_output_flush(run->output, error))
			return false;
	}
	check_cpus(run);
	return op_pump_stop(run->pump, sink, data, error);
}

static int fail(const GError *error, const char *verdict, int status)
{
	op_cli_finish(&operf_program, error);
	fprintf(stderr, "%s\n", verdict);
	return status;
}

int main(int argc, const char **argv)
{
	g_autoptr(GError) error = NULL;
	g_auto(operf) run = { 0 };

	if (!operf_options_parse(&run.options, argc, argv, &error) || !set_up(&run, &error))
		return op_cli_finish(&operf_program, error);
	if (!start(&run, &error) || !record(&run, &error)) {
		int status = fail(error, "Error running profiler", STATUS_RECORDING_FAILED);

		/* Our trouble is no reason to spoil the work of a command that is under way. */
		g_clear_pointer(&run.pump, op_pump_free);
		g_clear_pointer(&run.sampler, op_sampler_free);
		if (run.target)
			op_target_outlast(run.target);
		return status;
	}
	operf_say_command_ended(op_target_wait_status(run.target));
	if (!operf_output_finish(run.output, op_now(CLOCK_REALTIME), &error))
		return fail(error, "Error converting operf sample data to oprofile sample format",
			    STATUS_CONVERSION_FAILED);
	operf_say_done(&run.options, run.session, run.events, op_target_time_queued(run.target),
		       operf_output_ended_tasks(run.output), op_store_samples_path(run.store));
	return run.options.exit_status ? op_target_exit_code(run.target) : 0;
}
