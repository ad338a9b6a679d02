/* Spends its time in a function, a thread and a source line whose text would break any format. */
#include <sys/prctl.h>

#include "work.h"

static KEPT void placeholder(void)
{
	SPIN(60000); /* </script><img src=x onerror="document.title='broken'"> &amp; ]]> */
}

int main(void)
{
	prctl(PR_SET_NAME, "<b>\"t\n\xff;</b>");
	placeholder();
	return 0;
}
