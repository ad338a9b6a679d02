#include "libop/image/cxx_names.h"

#include "libop/image/demangle.h"
#include "testsuite/unit/unit.h"

#define STRING "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"
#define INTS "std::vector<int, std::allocator<int> >"

UNIT_TEST(cxx_names, simplify)
{
	static const char *const cases[][2] = {
		{ "(anonymous namespace)::f(" INTS " const&)", "f(vector<int> const&)" },
		{ "std::vector<" INTS ", std::allocator<" INTS " > >::size() const",
		  "vector<vector<int>>::size() const" },
		{ "f(std::map<" STRING ", int, std::less<" STRING
		  " >, std::allocator<std::pair<" STRING " const, int> > >)",
		  "f(map<string, int>)" },
		{ "std::set<int, std::greater<int>, std::allocator<int> >",
		  "set<int, greater<int>>" },
		{ "std::set<int, std::less<int>, pool<int> >", "set<int, less<int>, pool<int>>" },
		{ "std::pair<int, std::allocator<int> >", "pair<int, allocator<int>>" },
		{ "my::vector<int, my::allocator<int> >", "my::vector<int, my::allocator<int>>" },
		{ "mystd::f(my::std::g)", "mystd::f(my::std::g)" },
		{ STRING "::~basic_string()", "string::~string()" },
		{ "std::basic_ostream<wchar_t, std::char_traits<wchar_t> >& std::operator<< "
		  "<int>(" INTS ")",
		  "wostream& operator<< <int>(vector<int>)" },
		{ "__gnu_cxx::__normal_iterator<int const*, " INTS " >::operator->() const",
		  "vector<int>::const_iterator::operator->() const" },
		{ "std::tuple<>::operator>(std::function<void (int, int)>)",
		  "tuple<>::operator>(function<void (int, int)>)" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *simple = op_simplify_name(cases[i][0]);

		g_assert_cmpstr(simple, ==, cases[i][1]);
	}
}

UNIT_TEST(cxx_names, split)
{
	static const char *const cases[][2] = {
		{ "a, b,,c", "a|b|c" },
		{ "f(int, int),g<1, 2>(),h", "f(int, int)|g<1, 2>()|h" },
		{ "f(int\\, int),a\\,b", "f(int, int)|a,b" },
		{ "operator<(A, B),operator>>(A, B),A::operator,(B),A::operator->(),c",
		  "operator<(A, B)|operator>>(A, B)|A::operator,(B)|A::operator->()|c" },
		{ "f()::{lambda(int, int)#1}::operator()(int, int) const,g",
		  "f()::{lambda(int, int)#1}::operator()(int, int) const|g" },
		{ "unclosed(,b", "unclosed(|b" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_auto(GStrv) names = op_split_names(cases[i][0]);
		g_autofree char *joined = g_strjoinv("|", names);

		g_assert_cmpstr(joined, ==, cases[i][1]);
	}
}

static unsigned count_marks(const char *text)
{
	unsigned count = 0;

	for (; *text; text++)
		count += *text == 'Q';
	return count;
}

/* However its brackets nest, a name keeps every word that is not the standard library's. */
UNIT_TEST(cxx_names, keeps_own_words)
{
	static const char *const pieces[] = { "<",	    ">",
					      "(",	    ")",
					      ", ",	    " ",
					      "::",	    " std::vector<",
					      " std::map<", " std::basic_string<",
					      " operator",  "*",
					      " Q " };

	for (int round = 0; round < 5000; round++) {
		g_autoptr(GString) name = g_string_new(NULL);
		g_autofree char *simple = NULL;

		for (int i = g_test_rand_int_range(0, 20); i > 0; i--)
			g_string_append(name,
					pieces[g_test_rand_int_range(0, G_N_ELEMENTS(pieces))]);
		simple = op_simplify_name(name->str);
		g_assert_cmpuint(count_marks(simple), ==, count_marks(name->str));
	}
}

UNIT_TEST(cxx_names, split_at_outer_commas)
{
	g_auto(GStrv) names = op_split_names(",f(int, int),operator,(A),g");

	g_assert_cmpstrv(names, ((const char *[]){ "f(int, int)", "operator,(A)", "g", NULL }));
}

/* f(A, P<A, A>, P<P<A, A>, P<A, A> >, ...), with so many @levels of P. */
static char *demangle_doubling(int levels)
{
	g_autoptr(GString) name = g_string_new("_Z1f1A1PIS_S_E");

	for (int i = 1; i < levels; i++) {
		char last = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[i];

		g_string_append_printf(name, "S0_IS%c_S%c_E", last, last);
	}
	return op_demangle(name->str, OP_DEMANGLE_NORMAL);
}

UNIT_TEST(cxx_names, a_name_of_gigabytes_stays_mangled)
{
	g_autofree char *small = demangle_doubling(2);

	g_assert_cmpstr(small, ==, "f(A, P<A, A>, P<P<A, A>, P<A, A> >)");
	g_assert_null(demangle_doubling(35));
}
