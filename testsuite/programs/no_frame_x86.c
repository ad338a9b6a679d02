/* Generated code that uses the frame pointer as any other register, and has zero in it. */
#include <string.h>
#include <sys/mman.h>

static const unsigned char code[] = {
	0x55,			      /* push %bp */
	0x31, 0xed,		      /* xor %ebp,%ebp */
	0xe8, 2,    0,	  0,	0,    /* call inner */
	0x5d, 0xc3,		      /* pop %bp; ret */
	0x55,			      /* inner: push %bp */
	0x54, 0x5d,		      /* push %sp; pop %bp */
	0xb9, 0,    0,	  0,	0x20, /* mov $0x20000000,%ecx */
	0xff, 0xc9, 0x75, 0xfc,	      /* 1: dec %ecx; jnz 1b */
	0x5d, 0xc3,		      /* pop %bp; ret */
};

int main(void)
{
	void *page = mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (page == MAP_FAILED)
		return 1;
	((void (*)(void))memcpy(page, code, sizeof(code)))();
	return 0;
}
