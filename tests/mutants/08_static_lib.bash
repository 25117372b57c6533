# shellcheck shell=bash
mutant cpu 'every rank generates from the start' io/keys.cpp 'positions.begin + i' 'i'
mutant cpu 'a splitter shares its range with larger keys' splitters.cpp 'steps_from(lows, width + 1, 1)' 'steps_from(lows, 1, 1)' --distribution zipf
mutant cpu 'ranks forget the equal keys of lower ranks' main.cpp 'add_up(MPI_Scan, mine)' 'mine' --distribution equal
mutant gpu 'two keys of a range get one place' lib/partition.cu '+ numbers[i]]' '+ numbers[i] / 2]'
mutant gpu 'a leaf never looks across its windows' lib/leaf.cuh 'keys[at - 1] > keys[at]' 'keys[at] > keys[at]'
mutant gpu 'a digit lacks its highest bit' lib/span.cuh '(kDigits - 1U) >>' '(kDigits / 2 - 1U) >>'

# A fault in one variant shows only if --variant really chooses it.
mutant gpu 'plain merges equal keys into one place' lib/plain.cu 'other_run < own_run' 'false' --variant plain
mutant gpu 'flat leaves out a key' lib/flat.cu 'input, output, count' 'input, output, count - 1' --variant flat
