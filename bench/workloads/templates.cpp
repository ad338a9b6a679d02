// About a second of work that is spread over much of the standard library's templates.
#include <algorithm>
#include <iostream>
#include <map>
#include <random>
#include <regex>
#include <set>
#include <sstream>
#include <unordered_map>
#include <vector>

template <typename Map> static size_t count_words(const std::vector<std::string> &words)
{
	Map counts;

	for (const auto &word : words)
		counts[word]++;
	return counts.size();
}

int main()
{
	const std::regex pattern("w([0-9]+)7([0-9]*)");
	std::mt19937 random(1);
	size_t total = 0;

	for (int round = 0; round < 40; round++) {
		std::vector<std::string> words;

		for (int i = 0; i < 20000; i++) {
			std::ostringstream word;

			word << 'w' << random() % 50000;
			words.push_back(word.str());
			total += std::regex_match(words.back(), pattern);
		}
		total += count_words<std::map<std::string, int>>(words);
		total += count_words<std::unordered_map<std::string, int>>(words);
		std::stable_sort(words.begin(), words.end());
		total += std::set<std::string>(words.begin(), words.end()).size();
	}
	std::cout << total << '\n';
}
