/* Tells libopagent of the code that a Java virtual machine generates. */
#include <errno.h>
#include <jvmti.h>
#include <jvmticmlr.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "agents/opagent.h"

#define NAME "libjvmti_oprofile"

/* It is never closed: the virtual machine's threads can call us until the process ends. */
static op_agent_t agent;

struct method {
	jmethodID id;
	char *class_signature;
	char *file; /* under the directories of its package; NULL if unknown */
	jvmtiLineNumberEntry *lines;
	jint line_count;
};

/* The lines of one piece of compiled code, and the methods that they are in. */
struct listing {
	struct debug_line_info *lines;
	struct method *methods;
	size_t line_count, method_count;
};

static void release(jvmtiEnv *jvmti, void *memory)
{
	(*jvmti)->Deallocate(jvmti, memory);
}

static struct method describe(jvmtiEnv *jvmti, jmethodID id)
{
	struct method method = { .id = id };
	const char *package, *package_end;
	char *file;
	jclass class;

	if ((*jvmti)->GetMethodDeclaringClass(jvmti, id, &class) ||
	    (*jvmti)->GetClassSignature(jvmti, class, &method.class_signature, NULL) ||
	    (*jvmti)->GetLineNumberTable(jvmti, id, &method.line_count, &method.lines) ||
	    (*jvmti)->GetSourceFileName(jvmti, class, &file))
		return method;
	package = method.class_signature + 1;
	package_end = strrchr(package, '/');
	if (asprintf(&method.file, "%.*s%s", package_end ? (int)(package_end + 1 - package) : 0,
		     package, file) < 0)
		method.file = NULL;
	release(jvmti, file);
	return method;
}

static void forget(jvmtiEnv *jvmti, const struct method *method)
{
	release(jvmti, method->class_signature);
	release(jvmti, method->lines);
	free(method->file);
}

static unsigned line_of(const struct method *method, jlocation location)
{
	const jvmtiLineNumberEntry *best = NULL;

	for (jint i = 0; i < method->line_count; i++) {
		const jvmtiLineNumberEntry *entry = &method->lines[i];

		if (entry->start_location <= (location < 0 ? 0 : location) &&
		    (!best || entry->start_location > best->start_location))
			best = entry;
	}
	return best ? best->line_number : 0;
}

static void add_line(jvmtiEnv *jvmti, struct listing *listing, const void *start, jmethodID id,
		     jlocation location)
{
	struct method *method = listing->methods;

	while (method < listing->methods + listing->method_count && method->id != id)
		method++;
	if (method == listing->methods + listing->method_count)
		listing->methods[listing->method_count++] = describe(jvmti, id);
	if (method->file)
		listing->lines[listing->line_count++] =
			(struct debug_line_info){ (uintptr_t)start, line_of(method, location),
						  method->file };
}

static const jvmtiCompiledMethodLoadInlineRecord *
find_inlining(const jvmtiCompiledMethodLoadRecordHeader *record)
{
	while (record && record->kind != JVMTI_CMLR_INLINE_INFO)
		record = record->next;
	return (const jvmtiCompiledMethodLoadInlineRecord *)record;
}

/* HotSpot tells of inlined methods too, each at the address where its code ends. */
static void write_lines(jvmtiEnv *jvmti, jmethodID id, const void *code, jint map_length,
			const jvmtiAddrLocationMap *map, const void *details)
{
	const jvmtiCompiledMethodLoadInlineRecord *inlining = find_inlining(details);
	jint count = inlining ? inlining->numpcs : map_length;
	struct listing listing = {
		.lines = calloc(count + 1, sizeof(*listing.lines)),
		.methods = calloc(count + 1, sizeof(*listing.methods)),
	};

	for (jint i = 0; i < count && listing.lines && listing.methods; i++) {
		const PCStackInfo *place = inlining ? &inlining->pcinfo[i] : NULL;

		if (!place)
			add_line(jvmti, &listing, map[i].start_address, id, map[i].location);
		else if (place->numstackframes)
			add_line(jvmti, &listing, i ? place[-1].pc : code, place->methods[0],
				 place->bcis[0]);
	}
	op_write_debug_line_info(agent, code, listing.line_count, listing.lines);
	for (size_t i = 0; i < listing.method_count; i++)
		forget(jvmti, &listing.methods[i]);
	free(listing.methods);
	free(listing.lines);
}

static void JNICALL method_loaded(jvmtiEnv *jvmti, jmethodID id, jint size, const void *code,
				  jint map_length, const jvmtiAddrLocationMap *map,
				  const void *details)
{
	struct method method = describe(jvmti, id);
	char *name = NULL, *signature = NULL, *whole;

	if (method.class_signature &&
	    !(*jvmti)->GetMethodName(jvmti, id, &name, &signature, NULL) &&
	    asprintf(&whole, "%s%s%s", method.class_signature, name, signature) >= 0) {
		op_write_native_code(agent, whole, (uintptr_t)code, code, size);
		write_lines(jvmti, id, code, map_length, map, details);
		free(whole);
	}
	release(jvmti, name);
	release(jvmti, signature);
	forget(jvmti, &method);
}

static void JNICALL method_unloaded(jvmtiEnv *jvmti __attribute__((unused)),
				    jmethodID id __attribute__((unused)), const void *code)
{
	op_unload_native_code(agent, (uintptr_t)code);
}

static void JNICALL stub_generated(jvmtiEnv *jvmti __attribute__((unused)), const char *name,
				   const void *code, jint size)
{
	op_write_native_code(agent, name, (uintptr_t)code, code, size);
}

static bool subscribe(jvmtiEnv *jvmti)
{
	const jvmtiCapabilities needed = { .can_generate_compiled_method_load_events = 1 };
	const jvmtiCapabilities wanted = { .can_get_source_file_name = 1,
					   .can_get_line_numbers = 1 };
	const jvmtiEventCallbacks callbacks = {
		.CompiledMethodLoad = method_loaded,
		.CompiledMethodUnload = method_unloaded,
		.DynamicCodeGenerated = stub_generated,
	};
	const jvmtiEvent events[] = {
		JVMTI_EVENT_COMPILED_METHOD_LOAD,
		JVMTI_EVENT_COMPILED_METHOD_UNLOAD,
		JVMTI_EVENT_DYNAMIC_CODE_GENERATED,
	};

	(*jvmti)->AddCapabilities(jvmti, &wanted);
	if ((*jvmti)->AddCapabilities(jvmti, &needed) ||
	    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof(callbacks)))
		return false;
	for (size_t i = 0; i < sizeof(events) / sizeof(*events); i++)
		if ((*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, events[i], NULL))
			return false;
	return true;
}

static jint start(JavaVM *machine, bool is_running)
{
	jvmtiEnv *jvmti;

	if (agent)
		return JNI_OK;
	agent = op_open_agent();
	if (!agent) {
		fprintf(stderr, NAME ": cannot write in /tmp/.oprofile/jitdump: %s\n",
			strerror(errno));
		return JNI_ERR;
	}
	if ((*machine)->GetEnv(machine, (void **)&jvmti, JVMTI_VERSION_1_0) || !subscribe(jvmti)) {
		fputs(NAME ": this virtual machine does not tell of the code that it compiles\n",
		      stderr);
		return JNI_ERR;
	}
	if (is_running) {
		(*jvmti)->GenerateEvents(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
		(*jvmti)->GenerateEvents(jvmti, JVMTI_EVENT_COMPILED_METHOD_LOAD);
	}
	return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options __attribute__((unused)),
				    void *reserved __attribute__((unused)))
{
	return start(vm, false);
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options __attribute__((unused)),
				      void *reserved __attribute__((unused)))
{
	return start(vm, true);
}
