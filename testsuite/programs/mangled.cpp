// A third of its time is in a C++ template, and a third under each of the manglings of rustc.
#include "work.h"

namespace shapes
{
template <typename T> KEPT void area(T, const char *)
{
	SPIN(60000);
}
} // namespace shapes

KEPT void parse() __asm__("_ZN4demo6parser5parse17h0123456789abcdefE");
void parse()
{
	SPIN(60000);
}

KEPT void render() __asm__("_RNvNtCs1234_4demo4view6render");
void render()
{
	SPIN(60000);
}

int main()
{
	shapes::area(1.5, "");
	parse();
	render();
}
