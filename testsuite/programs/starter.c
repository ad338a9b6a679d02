/* Runs a command once a profiler has settled down, and outlives it. */
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	usleep(300000);
	if (argc > 1 && !fork())
		return execv(argv[1], argv + 1);
	wait(NULL);
	return usleep(500000);
}
