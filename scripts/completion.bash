# shellcheck shell=bash
# Completion for reprofile's programs.  Options and events are asked of the programs themselves.

_reprofile_events() {
	ophelp 2>/dev/null | sed -n 's/^\([^[:space:]]*\): (.*/\1/p'
}

# Offers the lines of standard input that continue the last item of the list $1, in any letter case.
_reprofile_offer() {
	local item=${1##*,} choice
	# bash replaces only what follows the last colon.
	local kept=${1%"${1##*:}"}
	while IFS= read -r choice; do
		[[ ${choice,,} == "${item,,}"* ]] || continue
		choice=${1%"$item"}$choice
		COMPREPLY+=("${choice:${#kept}}")
	done
}

_reprofile_values() {
	case $1 in
	operf:-e | ocount:-e | *:--events | ophelp:--encode) _reprofile_events ;;
	*:--format) printf '%s\n' text xml html svg folded pprof speedscope callgrind json ;;
	*:--sort | opreport:-s) printf '%s\n' sample image app-name symbol debug vma ;;
	*:--merge | op*:-m) printf '%s\n' cpu tid tgid unitmask lib all ;;
	*:--demangle | op*:-D) printf '%s\n' none normal smart ;;
	*:--unwind) printf '%s\n' dwarf fp ;;
	*) return 1 ;;
	esac
}

_reprofile() {
	local program=${1##*/} line=${COMP_LINE:0:COMP_POINT} values
	# COMP_WORDS is cut at every colon and equals sign, so the words are taken from the line.
	local word=${line##*[[:space:]]} option
	option=${line%"$word"}
	option=${option%"${option##*[![:space:]]}"}
	option=${option##*[[:space:]]}
	if [[ $word == --*=* ]]; then
		option=${word%%=*}
		word=${word#*=}
	fi
	COMPREPLY=()
	if [[ $program:$option == opscript:--format ]]; then
		_reprofile_offer "$word" < <(printf '%s\n' text json)
	elif values=$(_reprofile_values "$program:$option"); then
		_reprofile_offer "$word" <<<"$values"
	elif [[ $word == -* ]]; then
		_reprofile_offer "$word" < <("$1" --usage 2>/dev/null | grep -o -- '--[a-z][-a-z]*' | sort -u)
	elif [[ $program == ophelp ]]; then
		_reprofile_offer "$word" < <(_reprofile_events)
	elif [[ $program == operf || $program == ocount ]] && [[ $word && $word != */* ]]; then
		mapfile -t COMPREPLY < <(compgen -c -- "$word")
	fi
}

complete -o default -F _reprofile operf ocount ophelp opimport opscript opreport opannotate \
	opgprof oparchive op-check-perfevents
