/* Compiled but not linked, it is like a kernel module: every section is at address 0. */
int plain(int x), set_up(int x), busy(int x);

int plain(int x)
{
	return x * 3 + 1;
}

__attribute__((section(".init.text"))) int set_up(int x)
{
	return x * x * x - plain(x) * 7 + x / 5;
}

int busy(int x)
{
	return x ^ x >> 3;
}
