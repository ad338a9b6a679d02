#include "libop/event/event.h"

#include <fcntl.h>

#include "libop/event/generic.h"
#include "libutil/file.h"

void op_event_free(struct op_event *event)
{
	g_free(event->name);
	g_free(event->description);
	g_free(event->mask_description);
	g_free(event);
}

bool op_event_is_clock(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

void op_event_become_clock(struct op_event *event, uint64_t period)
{
	op_generic_event_apply(op_generic_event_find("cpu-clock"), event);
	event->attr.sample_period = period;
	event->attr.precise_ip = 0;
}

double op_host_mhz(void)
{
	int64_t khz = op_read_number(AT_FDCWD,
				     "/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", 0);
	op_autofd fd = khz > 0 ? -1 : op_open_regular(AT_FDCWD, "/proc/cpuinfo", NULL);
	char first_cpu[1024] = ""; /* the whole file is slow to make on a large host */
	const char *line;

	if (fd < 0 || op_read_fully(fd, first_cpu, sizeof(first_cpu) - 1) < 0)
		return (double)khz / 1000;
	line = strstr(first_cpu, "cpu MHz");
	line = line ? strchr(line, ':') : NULL;
	return line ? g_ascii_strtod(line + 1, NULL) : 0;
}
