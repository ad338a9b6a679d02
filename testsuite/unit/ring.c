/* A model of the kernel writes to the rings, also while they are being drained. */
#include "pe_profiling/live/ring.h"

#include "libutil/clock.h"
#include "testsuite/unit/unit.h"

#define TASK_RING_SIZE 16384
#define SAMPLE_RING_SIZE (1 << 22)
#define UNKNOWN 0

enum {
	SAMPLES,
	TASKS,
	OTHER_TASKS, /* of a second CPU */
	RINGS
};

/* A process runs one program after another.  Each record has the program's number as its pid. */
struct model {
	struct op_ring rings[RINGS];
	struct perf_event_mmap_page controls[RINGS];
	struct perf_event_attr attr;
	uint64_t now;
	uint32_t running, believed;
	bool owes_loss[RINGS];
	int longest_burst, cpus, cpu;
	unsigned named, losses;
};

/* Later than any reading of the clock so far. */
static uint64_t tick(struct model *model)
{
	uint64_t before = op_now(CLOCK_MONOTONIC);

	while ((model->now = op_now(CLOCK_MONOTONIC)) == before)
		;
	return model->now;
}

static bool write_record(struct model *model, int index, struct op_record record)
{
	struct op_ring *ring = &model->rings[index];
	g_autoptr(GString) bytes = g_string_new(NULL);
	struct op_record loss = { PERF_RECORD_LOST, .time = tick(model) };

	record.pid = model->running;
	record.time = model->now;
	if (model->owes_loss[index])
		op_record_encode(&model->attr, &loss, bytes);
	op_record_encode(&model->attr, &record, bytes);
	if (ring->control->data_head - ring->control->data_tail + bytes->len >= ring->size)
		return false;
	for (size_t i = 0; i < bytes->len; i++)
		((char *)ring->data)[ring->control->data_head++ % ring->size] = bytes->str[i];
	return true;
}

static void run_program(struct model *model)
{
	g_autofree char *path = g_strnfill(g_test_rand_int_range(1, 600), 'x');

	model->running++;
	if (!g_test_rand_int_range(0, 30))
		model->cpu = g_test_rand_int_range(0, model->cpus);
	model->owes_loss[TASKS + model->cpu] =
		!write_record(model, TASKS + model->cpu,
			      (struct op_record){ PERF_RECORD_MMAP2, .mmap.path = path });
	/* Any record on the other ring stands for a sample. */
	g_assert_true(
		write_record(model, SAMPLES, (struct op_record){ .type = PERF_RECORD_SWITCH }));
}

static void run_programs(struct model *model)
{
	for (int left = g_test_rand_int_range(0, model->longest_burst); left > 0; left--)
		run_program(model);
}

static bool take(const struct op_record *record, void *data, GError **error G_GNUC_UNUSED)
{
	struct model *model = data;

	if (op_record_loses_tasks(record)) {
		model->believed = UNKNOWN;
		model->losses++;
	} else if (record->type == PERF_RECORD_MMAP2) {
		model->believed = record->pid;
	} else if (model->believed != UNKNOWN) {
		g_assert_cmpuint(model->believed, ==, record->pid);
		model->named++;
	}
	if (!g_test_rand_int_range(0, 3 * model->longest_burst))
		run_programs(model);
	return true;
}

static void drain_often(struct model *model)
{
	g_autoptr(op_layout) layout = op_layout_new();
	g_autofree unsigned char *data = g_malloc(2 * TASK_RING_SIZE + SAMPLE_RING_SIZE);

	model->attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
	model->attr.sample_id_all = 1;
	op_layout_add_event(layout, &(struct op_stream_event){ .attr = model->attr });
	for (int i = TASKS; i < RINGS; i++)
		model->rings[i] = (struct op_ring){ &model->controls[i],
						    data + (size_t)(i - TASKS) * TASK_RING_SIZE,
						    TASK_RING_SIZE, .tells_of_tasks = true };
	model->rings[SAMPLES] =
		(struct op_ring){ &model->controls[SAMPLES], data + 2 * TASK_RING_SIZE,
				  .size = SAMPLE_RING_SIZE };
	for (int round = 0; round < 1000; round++) {
		uint64_t horizon;

		run_programs(model);
		horizon = model->now;
		if (g_test_rand_bit())
			run_program(model);
		g_assert_true(
			op_rings_drain(model->rings, RINGS, layout, horizon, take, model, NULL));
	}
	for (int i = 0; i < RINGS; i++)
		g_free(model->rings[i].scratch);
}

UNIT_TEST(ring, tells_of_a_lost_mapping_before_the_samples_in_it)
{
	struct model model = { .longest_burst = 80, .cpus = 1 };

	drain_often(&model);
	g_assert_cmpuint(model.losses, >, 100);
	g_assert_cmpuint(model.named, >, model.running / 2);
}

UNIT_TEST(ring, gives_no_mapping_that_a_full_ring_may_have_undone)
{
	struct model model = { .longest_burst = 120, .cpus = 2 };

	drain_often(&model);
	g_assert_cmpuint(model.losses, >, 100);
	g_assert_cmpuint(model.named, >, model.running / 3);
}

UNIT_TEST(ring, tells_of_no_loss_while_there_is_room)
{
	struct model model = { .longest_burst = 4, .cpus = 2 };

	drain_often(&model);
	g_assert_cmpuint(model.losses, ==, 0);
	g_assert_cmpuint(model.named, >, 1000);
}
