# Folds the output of `perf script -F ip,sym` into a line "outer;inner count" for each stack.
NF {
	$1 = ""
	stack = stack == "" ? substr($0, 2) : substr($0, 2) ";" stack
}
!NF && stack != "" {
	counts[stack]++
	stack = ""
}
END {
	for (stack in counts)
		print stack, counts[stack]
}
