// Compiled twice, once with -DSECOND, for two units that share the code of their templates.
#include <algorithm>
#include <map>
#include <vector>

namespace shared
{
template <class T> struct counter {
	std::map<T, int> counts;

	__attribute__((noinline)) void add(std::vector<T> values)
	{
		std::sort(values.begin(), values.end(), [](T a, T b) { return a % 7 < b % 7; });
		for (T value : values)
			counts[value]++;
	}
};
} // namespace shared

int second(int count);

#ifdef SECOND
int second(int count)
{
	struct local {
		__attribute__((noinline)) static int sum(const std::map<int, int> &counts)
		{
			return counts.empty() ? 0 : counts.rbegin()->second;
		}
	};
	shared::counter<int> counter;

	counter.add(std::vector<int>(count, 2));
	return local::sum(counter.counts);
}
#else
int main(int argc, char **)
{
	shared::counter<int> counter;

	counter.add(std::vector<int>(argc, 1));
	return second(argc) - counter.counts.size();
}
#endif
