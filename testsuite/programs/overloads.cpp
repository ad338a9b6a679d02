// Functions with commas in their names.  The first two take the same time, and the third twice it.
#include <map>
#include <string>

#include "work.h"

KEPT void fill(std::map<std::string, int> &, int)
{
	SPIN(40000);
}

KEPT void fill(int, int)
{
	SPIN(40000);
}

extern "C" KEPT void plain()
{
	SPIN(80000);
}

int main()
{
	std::map<std::string, int> table;

	fill(table, 1);
	fill(1, 2);
	plain();
}
