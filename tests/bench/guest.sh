# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# guest.sh PMU...: in a guest, pmu-bench for each PMU, and the memory that its driver takes.

set -e
tracing=/sys/kernel/tracing
mount -t tracefs tracefs $tracing

for pmu; do
	# Mainline's drivers break the model's rules, so the last row has to tell that all went well.
	pmu-bench -t bench "$pmu" >tap || grep -q '^cost .* idle' tap || { cat tap; exit 1; }
	sed -n 's/^cost //p' tap | tee log
	kind=$(pmu-model list | awk -v pmu="$pmu" '$1 == pmu { print $2 }')
	module=$(sed -n 's/^module=//p' "/tests/blocks/$kind/block.sh")

	# A driver that is built in cannot be made to probe again.
	rmmod "$module" 2>/dev/null || continue
	echo >$tracing/trace
	echo 1 >$tracing/events/kmem/kmalloc/enable
	modprobe "$module"
	echo 0 >$tracing/events/kmem/kmalloc/enable
	sed -En "s/.*\[(mmio_pmu|$module)\].* bytes_alloc=([0-9]*).*/\2/p" $tracing/trace |
		awk -v block="$(sed 's/ .*//; q' log)" -v n="$(pmu-model list | grep -c " $kind ")" \
			'{ sum += $1 } END { if (sum) print block, "bytes", sum / n }'
done
