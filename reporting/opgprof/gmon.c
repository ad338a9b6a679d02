#include "reporting/opgprof/gmon.h"

#include "libop/profile/calls.h"
#include "libop/profile/tally.h"
#include "libutil/sort.h"

#define TAG_HISTOGRAM 0
#define TAG_ARC 1

struct writer {
	FILE *out;
	const op_profile *profile;
	struct op_gmon_subject subject;
	uint64_t bin_size, low, high;
};

struct bin {
	uint64_t address, samples;
};

struct arc {
	uint64_t from, to, samples;
};

static void put_u32(const struct writer *writer, uint32_t value)
{
	fwrite(&value, sizeof(value), 1, writer->out);
}

static void put_address(const struct writer *writer, uint64_t address)
{
	if (writer->subject.address_size == sizeof(address))
		fwrite(&address, sizeof(address), 1, writer->out);
	else
		put_u32(writer, address);
}

static const struct op_site *site_of(const struct writer *writer, uint32_t id)
{
	return &writer->profile->session->sites.rows[id];
}

/* The struct op_selected of the subject. */
static GPtrArray *list_samples(const struct writer *writer)
{
	GPtrArray *samples = g_ptr_array_new();

	for (unsigned i = 0; i < writer->profile->selected->len; i++) {
		struct op_selected *selected = op_profile_selected(writer->profile, i);

		if (selected->class == writer->subject.class &&
		    site_of(writer, selected->site)->image == writer->subject.image)
			g_ptr_array_add(samples, selected);
	}
	return samples;
}

static void choose_range(struct writer *writer, const GPtrArray *samples)
{
	uint64_t low = UINT64_MAX, high = 0, bits = 0;

	for (unsigned i = 0; i < samples->len; i++) {
		const struct op_selected *selected = samples->pdata[i];
		uint64_t address = site_of(writer, selected->site)->address;

		low = MIN(low, address);
		high = MAX(high, address);
		bits |= address;
	}
	writer->bin_size = bits % 4 ? 2 : 8;
	writer->low = low - low % writer->bin_size;
	writer->high = high - high % writer->bin_size + writer->bin_size;
}

/* The bins that have samples, by address.  There may be several for one address. */
static GArray *list_bins(const struct writer *writer, const GPtrArray *samples, double threshold)
{
	const op_profile *profile = writer->profile;
	g_autofree uint64_t *by_function = g_new0(uint64_t, profile->functions->len);
	GArray *bins = g_array_new(false, false, sizeof(struct bin));
	uint64_t total = 0;

	for (unsigned i = 0; i < samples->len; i++) {
		const struct op_selected *selected = samples->pdata[i];

		by_function[profile->function_of[selected->site]] += selected->samples;
		total += selected->samples;
	}
	for (unsigned i = 0; i < samples->len; i++) {
		const struct op_selected *selected = samples->pdata[i];
		uint64_t address = site_of(writer, selected->site)->address;
		struct bin bin = { address - address % writer->bin_size, selected->samples };

		if (op_share_reaches(by_function[profile->function_of[selected->site]], total,
				     threshold))
			g_array_append_val(bins, bin);
	}
	op_sort_by_key(bins->data, bins->len, sizeof(struct bin));
	return bins;
}

/* Adds up neighbours with one address, and returns how many bins are left. */
static unsigned merge_bins(struct bin *bins, unsigned count)
{
	unsigned kept = 0;

	for (unsigned i = 0; i < count; i++)
		if (kept && bins[kept - 1].address == bins[i].address)
			bins[kept - 1].samples += bins[i].samples;
		else
			bins[kept++] = bins[i];
	return kept;
}

/* One record, from @low to @high.  The bins up to @end lie in it, and fit 16 bits. */
static void write_record(const struct writer *writer, uint64_t low, uint64_t high,
			 const struct bin *bin, const struct bin *end)
{
	static const char unit[15] = "samples";

	if (low == high)
		return;
	fputc(TAG_HISTOGRAM, writer->out);
	put_address(writer, low);
	put_address(writer, high);
	put_u32(writer, (high - low) / writer->bin_size);
	put_u32(writer, 1); /* samples in each unit */
	fwrite(unit, sizeof(unit), 1, writer->out);
	fputc('1', writer->out);
	for (uint64_t address = low; address != high; address += writer->bin_size) {
		uint16_t samples = bin < end && bin->address == address ? bin++->samples : 0;

		fwrite_unlocked(&samples, sizeof(samples), 1, writer->out);
	}
}

/* gprof adds up records of one range, so a bin that is too hot gets as many as it needs. */
static void write_histogram(const struct writer *writer, const struct bin *bins, unsigned count)
{
	const struct bin *first = bins;
	uint64_t low = writer->low;

	for (const struct bin *bin = bins; bin < bins + count; bin++) {
		struct bin part = *bin;

		if (bin->samples <= UINT16_MAX)
			continue;
		write_record(writer, low, bin->address, first, bin);
		first = bin + 1;
		low = bin->address + writer->bin_size;
		for (uint64_t left = bin->samples; left; left -= part.samples) {
			part.samples = MIN(left, UINT16_MAX);
			write_record(writer, bin->address, low, &part, &part + 1);
		}
	}
	write_record(writer, low, writer->high, first, bins + count);
}

/* A call that never returns may end its function, and gprof would credit the next one. */
static uint64_t address_in_function(const struct writer *writer, uint32_t id)
{
	const struct op_site *site = site_of(writer, id);
	const struct op_function *function =
		op_profile_function(writer->profile, writer->profile->function_of[id]);

	return site->address -
	       (site->is_return && site->address == function->address + function->size);
}

static int compare_arcs(const void *first, const void *second)
{
	const struct arc *a = first, *b = second;

	return a->from != b->from ? OP_COMPARE(a->from, b->from) : OP_COMPARE(a->to, b->to);
}

static GArray *list_arcs(const struct writer *writer)
{
	g_autoptr(GArray) calls = op_profile_calls(writer->profile);
	GArray *arcs = g_array_new(false, false, sizeof(struct arc));

	for (unsigned i = 0; i < calls->len; i++) {
		const struct op_call *call = &g_array_index(calls, struct op_call, i);
		struct arc arc = { address_in_function(writer, call->caller),
				   address_in_function(writer, call->callee), call->samples };

		if (call->class == writer->subject.class &&
		    site_of(writer, call->caller)->image == writer->subject.image &&
		    site_of(writer, call->callee)->image == writer->subject.image)
			g_array_append_val(arcs, arc);
	}
	g_array_sort(arcs, compare_arcs);
	return arcs;
}

static void write_arcs(const struct writer *writer, const struct arc *arcs, unsigned count)
{
	uint64_t left = 0;

	for (unsigned i = 0; i < count; i++) {
		left += arcs[i].samples;
		if (i + 1 < count && !compare_arcs(&arcs[i], &arcs[i + 1]))
			continue;
		for (; left; left -= MIN(left, UINT32_MAX)) {
			fputc(TAG_ARC, writer->out);
			put_address(writer, arcs[i].from);
			put_address(writer, arcs[i].to);
			put_u32(writer, MIN(left, UINT32_MAX));
		}
	}
}

void op_write_gmon(FILE *out, const op_profile *profile, const struct op_gmon_subject *subject,
		   double threshold)
{
	static const struct {
		char magic[4];
		uint32_t version, spare[3];
	} header = { { 'g', 'm', 'o', 'n' }, 1, { 0 } };
	struct writer writer = { .out = out, .profile = profile, .subject = *subject };
	g_autoptr(GPtrArray) samples = list_samples(&writer);
	g_autoptr(GArray) arcs = list_arcs(&writer);
	g_autoptr(GArray) bins = NULL;

	choose_range(&writer, samples);
	bins = list_bins(&writer, samples, threshold);
	fwrite(&header, sizeof(header), 1, out);
	write_histogram(&writer, (void *)bins->data, merge_bins((void *)bins->data, bins->len));
	write_arcs(&writer, (void *)arcs->data, arcs->len);
}
