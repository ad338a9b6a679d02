#include "libop/convert/jit.h"

#include "libop/convert/jit_files.h"
#include "libop/session/jit_code.h"
#include "libutil/clock.h"

#define PAGE_BITS 12
/* A runtime may tell of code that has already run for this long. */
#define LATEST_NEWS (2 * OP_SECOND)
/* Each page of a function takes memory, so there is a limit to the sum of the large ones. */
#define LARGE_FUNCTION (64 << 10)
#define MOST_LARGE_CODE (1 << 30)

struct function {
	struct op_jit_event load; /* its name is in jit->names */
	const op_jit_log *log;
	uint64_t gone;	     /* when it was unloaded, or UINT64_MAX */
	uint32_t generation; /* higher than that of all that it overlaps */
	uint32_t symbol;     /* OP_NONE until it is hit */
	bool is_inherited;
};

/* An address that was hit, and its site for as long as the code there stays. */
struct spot {
	const op_code *region;
	uint64_t address, is_return;
	/* The key ends here. */
	uint32_t site; /* OP_NONE once other code has come */
	uint32_t generation;
	uint64_t first_hit, last_hit;
	struct function *function;
};

struct page {
	uint64_t number;
	GPtrArray *functions; /* oldest first */
	GArray *spots;	      /* their ids */
};

struct op_jit {
	op_session *session;
	struct op_jit_files files;
	int64_t birth;
	uint64_t read_at, read_before; /* when the files were last looked at, and the time before */
	GPtrArray *functions;
	uint64_t large_code; /* in bytes */
	GStringChunk *names;
	OP_TABLE(struct spot) spots;
	OP_TABLE(struct page) pages;
	op_jit *parent;	    /* held for its logs */
	unsigned inherited; /* how many of its functions are yet to be copied */
	uint64_t forked;
};

op_jit *op_jit_new(op_session *session, const struct op_code_sources *sources, uint32_t pid,
		   uint64_t birth)
{
	op_jit *jit = g_rc_box_new0(op_jit);

	jit->session = session;
	jit->birth = op_now(CLOCK_REALTIME);
	jit->functions = g_ptr_array_new_with_free_func(g_free);
	jit->names = g_string_chunk_new(1 << PAGE_BITS);
	op_jit_files_init(&jit->files, sources, pid, birth);
	op_table_init(&jit->spots, struct spot, site);
	op_table_init(&jit->pages, struct page, functions);
	return jit;
}

static void clear_jit(void *data)
{
	op_jit *jit = data;

	for (uint32_t i = 0; i < jit->pages.len; i++) {
		g_ptr_array_unref(jit->pages.rows[i].functions);
		g_array_unref(jit->pages.rows[i].spots);
	}
	op_table_clear(&jit->pages.base);
	op_table_clear(&jit->spots.base);
	op_jit_files_clear(&jit->files);
	g_string_chunk_free(jit->names);
	g_ptr_array_unref(jit->functions);
	if (jit->parent)
		g_rc_box_release_full(jit->parent, clear_jit);
}

void op_jit_free(op_jit *jit)
{
	op_jit_advance(jit, UINT64_MAX);
	g_rc_box_release_full(jit, clear_jit);
}

void op_jit_add_jitdump(op_jit *jit, const char *path)
{
	op_jit_files_add_jitdump(&jit->files, path);
}

static struct page *page_of(op_jit *jit, uint64_t address)
{
	struct page key = { .number = address >> PAGE_BITS };
	struct page *page = op_table_get(&jit->pages, &key);

	if (!page->functions) {
		page->functions = g_ptr_array_new();
		page->spots = g_array_new(false, false, sizeof(uint32_t));
	}
	return page;
}

static bool holds(const struct function *function, uint64_t address)
{
	return address - function->load.address < function->load.size;
}

/* The latest to be loaded there. */
static struct function *function_at(op_jit *jit, uint64_t address)
{
	const GPtrArray *functions = page_of(jit, address)->functions;

	for (unsigned i = functions->len; i-- > 0;)
		if (holds(functions->pdata[i], address))
			return functions->pdata[i];
	return NULL;
}

static void store_body(op_jit *jit, const struct function *function)
{
	g_autoptr(GString) body = op_jit_log_body(function->log, &function->load);

	if (body)
		op_session_add_body(jit->session, function->symbol, body->str, body->len);
}

static void name_spot(op_jit *jit, struct spot *spot, struct function *function)
{
	const struct op_jit_event *load = &function->load;
	struct op_site *site = &jit->session->sites.rows[spot->site];

	if (function->symbol == OP_NONE) {
		uint32_t image = op_session_add_jit_image(jit->session, jit->files.pid, jit->birth,
							  function->generation);

		function->symbol = op_session_add_symbol(
			jit->session,
			(struct op_session_symbol){ load->name, load->address, image, load->size });
		store_body(jit, function);
	}
	spot->function = function;
	site->address = spot->address;
	site->symbol = function->symbol;
}

/* Whether the samples that @spot has had so far belong to @function, which was told of just now. */
static bool was_running(const op_jit *jit, const struct spot *spot, const struct function *function)
{
	uint64_t since = function->load.time ? function->load.time : jit->read_before;

	if (!spot->function)
		return !function->load.time || spot->last_hit + LATEST_NEWS >= since;
	return spot->first_hit + (spot->last_hit - spot->first_hit) / 2 >= since;
}

static void claim_spots(op_jit *jit, const struct page *page, struct function *function)
{
	for (unsigned i = 0; i < page->spots->len; i++) {
		struct spot *spot = &jit->spots.rows[g_array_index(page->spots, uint32_t, i)];

		if (spot->site == OP_NONE || !holds(function, spot->address - spot->is_return))
			continue;
		if (was_running(jit, spot, function))
			name_spot(jit, spot, function);
		else
			spot->site = OP_NONE;
	}
}

static void enter_in_page(const struct page *page, struct function *function)
{
	unsigned kept = 0;

	for (unsigned i = 0; i < page->functions->len; i++) {
		struct function *old = page->functions->pdata[i];
		bool starts_inside = holds(function, old->load.address);

		if (starts_inside || holds(old, function->load.address))
			function->generation = MAX(function->generation, old->generation + 1);
		if (!starts_inside || !holds(function, old->load.address + old->load.size - 1))
			page->functions->pdata[kept++] = old;
	}
	g_ptr_array_set_size(page->functions, (int)kept);
	g_ptr_array_add(page->functions, function);
}

/* A map that is written anew repeats itself, and beside a dump it repeats that without times. */
static bool is_news(op_jit *jit, const op_jit_log *log, const struct op_jit_event *load)
{
	const struct function *old = function_at(jit, load->address);

	if (!old || old->is_inherited || log != jit->files.logs[OP_JIT_PERF_MAP])
		return true;
	return old->log == log &&
	       (old->load.address != load->address || old->load.size != load->size ||
		strcmp(old->load.name, load->name) != 0);
}

static void enter(op_jit *jit, struct function fresh)
{
	struct function *function = g_memdup2(&fresh, sizeof(fresh));
	uint64_t first = fresh.load.address >> PAGE_BITS;
	uint64_t last = (fresh.load.address + fresh.load.size - 1) >> PAGE_BITS;

	function->symbol = OP_NONE;
	function->load.name = g_string_chunk_insert(jit->names, fresh.load.name);
	g_ptr_array_add(jit->functions, function);
	for (uint64_t page = first; page <= last; page++)
		enter_in_page(page_of(jit, page << PAGE_BITS), function);
	for (uint64_t page = first; page <= last; page++)
		claim_spots(jit, page_of(jit, page << PAGE_BITS), function);
}

/* This is put off until it is needed, because most children only call exec. */
static void inherit(op_jit *jit)
{
	for (unsigned i = 0; i < jit->inherited; i++) {
		struct function copy = *(struct function *)jit->parent->functions->pdata[i];

		copy.is_inherited = true;
		copy.gone = copy.gone < jit->forked ? copy.gone : UINT64_MAX;
		enter(jit, copy);
	}
	jit->inherited = 0;
}

op_jit *op_jit_fork(op_jit *parent, uint32_t pid, uint64_t birth)
{
	op_jit *jit = op_jit_new(parent->session, parent->files.sources, pid, birth);

	inherit(parent);
	op_jit_advance(parent, birth);
	jit->parent = g_rc_box_acquire(parent);
	jit->inherited = parent->functions->len;
	jit->forked = birth;
	return jit;
}

static void add_function(op_jit *jit, const op_jit_log *log, const struct op_jit_event *load)
{
	if (!load->address || load->address + load->size <= load->address ||
	    load->size > OP_JIT_LARGEST || !*load->name)
		return;
	inherit(jit);
	if (!is_news(jit, log, load))
		return;
	jit->large_code += load->size > LARGE_FUNCTION ? load->size : 0;
	if (load->size <= LARGE_FUNCTION || jit->large_code <= MOST_LARGE_CODE)
		enter(jit, (struct function){ *load, log, .gone = UINT64_MAX });
}

static void apply(op_jit *jit, const op_jit_log *log, const struct op_jit_event *event)
{
	uint64_t address = event->kind == OP_JIT_MOVE ? event->old_address : event->address;
	struct function *old = event->kind == OP_JIT_LOAD ? NULL : function_at(jit, address);

	if (event->kind == OP_JIT_LOAD)
		add_function(jit, log, event);
	if (!old || old->log != log)
		return;
	if (event->kind == OP_JIT_LINES) {
		old->load.lines = event->lines;
		if (old->symbol != OP_NONE)
			store_body(jit, old);
	} else if (event->kind == OP_JIT_MOVE) {
		struct op_jit_event moved = *event;

		moved.name = old->load.name;
		add_function(jit, log, &moved);
	}
	if (event->kind != OP_JIT_LINES && event->time && old->load.address == address)
		/* Only the second of an unloading is known. */
		old->gone = event->time + (event->kind == OP_JIT_UNLOAD ? OP_SECOND : 0);
}

void op_jit_advance(op_jit *jit, uint64_t now)
{
	if (now >= jit->read_at) {
		jit->read_before = jit->read_at;
		jit->read_at =
			jit->files.sources->clock_origin ?
				MAX((uint64_t)op_now(CLOCK_MONOTONIC), now + OP_MILLISECOND) :
				UINT64_MAX;
		op_jit_files_refresh(&jit->files, now == UINT64_MAX);
	}
	for (unsigned i = 0; i < OP_JIT_FORMATS; i++) {
		op_jit_log *log = jit->files.logs[i];

		for (const struct op_jit_event *event; log && (event = op_jit_log_next(log, now));)
			apply(jit, log, event);
	}
}

static void open_site(op_jit *jit, struct spot *spot, const struct op_mapping *mapping,
		      uint64_t now)
{
	struct function *function = function_at(jit, spot->address - spot->is_return);
	struct op_session_image region = {
		.path = mapping->label,
		.mtime = jit->birth,
		.start = mapping->start - mapping->offset,
		.end = mapping->region_end - 1,
		.tgid = jit->files.pid,
		.generation = spot->generation++,
		.kind = OP_IMAGE_ANONYMOUS,
		.naming = OP_NAMED_FULLY,
	};

	spot->site = op_session_add_site(jit->session, op_session_add_image(jit->session, region),
					 spot->address - region.start, spot->is_return);
	spot->first_hit = now;
	spot->function = NULL;
	if (function && now <= function->gone)
		name_spot(jit, spot, function);
}

uint32_t op_jit_site(op_jit *jit, const struct op_mapping *mapping, uint64_t address,
		     bool is_return, uint64_t now)
{
	struct spot key = { mapping->code, address, is_return, .site = OP_NONE }, *spot;
	uint32_t known = jit->spots.len;

	inherit(jit);
	op_jit_advance(jit, now);
	spot = op_table_get(&jit->spots, &key);
	if (jit->spots.len > known)
		g_array_append_val(page_of(jit, address - is_return)->spots, known);
	if (spot->site == OP_NONE || (spot->function && now > spot->function->gone))
		open_site(jit, spot, mapping, now);
	spot->last_hit = MAX(spot->last_hit, now);
	return spot->site;
}
