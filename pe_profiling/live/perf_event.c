#include "pe_profiling/live/perf_event.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "libutil/file.h"

/* Where Linux 6.3 put config3, which older headers lack. */
#define CONFIG3_WORD 16

/* What we can do without, the least missed first. */
enum {
	EXCLUDE_HYPERVISOR = 1 << 0, /* some PMUs cannot tell it apart */
	PMU_IN_CONFIG = 1 << 1,	     /* on ARM before Linux 6.6, the CPU alone chooses the PMU */
	LOST_COUNT = 1 << 2,	     /* Linux 6.0 */
	BUILD_IDS = 1 << 3,	     /* Linux 5.12 */
	KERNEL_SYMBOLS = 1 << 4,     /* Linux 5.1 */
	ALL_EXTRAS = (1 << 5) - 1
};

static unsigned extras_of(const struct perf_event_attr *attr, int cpu)
{
	bool generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;

	return (attr->exclude_hv ? EXCLUDE_HYPERVISOR : 0) |
	       (generic && cpu >= 0 && attr->config > PERF_HW_EVENT_MASK ? PMU_IN_CONFIG : 0) |
	       (attr->read_format & PERF_FORMAT_LOST ? LOST_COUNT : 0) |
	       (attr->build_id ? BUILD_IDS : 0) | (attr->ksymbol ? KERNEL_SYMBOLS : 0);
}

static struct perf_event_attr without(struct perf_event_attr attr, unsigned extras)
{
	attr.exclude_hv &= !(extras & EXCLUDE_HYPERVISOR);
	attr.build_id &= !(extras & BUILD_IDS);
	attr.ksymbol &= !(extras & KERNEL_SYMBOLS);
	if (extras & PMU_IN_CONFIG)
		attr.config &= PERF_HW_EVENT_MASK;
	if (extras & LOST_COUNT)
		attr.read_format &= ~(uint64_t)PERF_FORMAT_LOST;
	return attr;
}

static int open_exactly(const struct perf_event_attr *attr, uint64_t config3, int pid, int cpu,
			int leader)
{
	union {
		struct perf_event_attr attr;
		uint64_t words[CONFIG3_WORD + 1];
	} request = { *attr };

	if (config3) {
		request.words[CONFIG3_WORD] = config3;
		request.attr.size = sizeof(request);
	}
	return (int)syscall(SYS_perf_event_open, &request, pid, cpu, leader, PERF_FLAG_FD_CLOEXEC);
}

/* Counting up through the sets of extras tries each before any that holds it. */
int op_perf_open_in_group(struct perf_event_attr *attr, const struct op_encoding *encoding, int pid,
			  int cpu, int leader)
{
	unsigned extras = extras_of(attr, cpu);

	for (unsigned dropped = 0; dropped <= ALL_EXTRAS; dropped++) {
		struct perf_event_attr tried = without(*attr, dropped);
		int fd;

		if (dropped & ~extras)
			continue;
		fd = open_exactly(&tried, encoding ? encoding->config[3] : 0, pid, cpu, leader);
		if (fd >= 0) {
			*attr = tried;
			return fd;
		}
		if (errno != EINVAL && errno != EOPNOTSUPP &&
		    (errno != ENOENT || !(extras & PMU_IN_CONFIG)))
			break;
	}
	return -1;
}

int op_perf_open(struct perf_event_attr *attr, const struct op_encoding *encoding, int pid, int cpu)
{
	return op_perf_open_in_group(attr, encoding, pid, cpu, -1);
}

int op_perf_try(struct perf_event_attr attr, const struct op_encoding *encoding, int pid, int cpu)
{
	struct perf_event_attr leading;
	op_autofd leader = -1;
	op_autofd fd = -1;

	attr.disabled = 1;
	if (encoding && encoding->leader) {
		leading = attr;
		leading.config = encoding->leader;
		leader = op_perf_open(&leading, NULL, pid, cpu);
	}
	fd = op_perf_open_in_group(&attr, encoding, pid, cpu, leader);
	return fd < 0 ? errno : 0;
}

struct perf_event_attr op_perf_dummy(struct perf_event_attr like)
{
	like.size = sizeof(like);
	like.type = PERF_TYPE_SOFTWARE;
	like.config = PERF_COUNT_SW_DUMMY;
	like.config1 = like.config2 = 0;
	like.precise_ip = like.exclude_user = 0;
	like.exclude_kernel = 1;
	return like;
}

void op_raise_limits(void)
{
	op_raise_limit(RLIMIT_NOFILE);
	op_raise_limit(RLIMIT_MEMLOCK);
}
