# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Faults to plant in the core. A driver's are in its block's folder.

mutant "a read loses its baseline" sched.c count.counts_only_while_enabled \
	'user->baseline = now;' ''
mutant "an event starts without a baseline" sched.c count.forty_users_share_an_event \
	'user->baseline = mmio_pmu_read_counter(core, user->counter.number);' ''
mutant "a claim is never given up" sched.c group.rollback_never_reaches_hardware \
	'user->counter.selector)->users--;' 'user->counter.selector)->users |= 1;'
mutant "a suspend is not reported" sched.c count.suspend_keeps_counts_and_is_reported \
	'if (core->running)' 'if (false)'
mutant "a group's leader is not checked" event.c group.one_event_per_counter_fits \
	'return mmio_pmu_member_valid(core, &claims, leader) &&' 'return'
mutant "a close keeps what the open reserved" event.c pem.filters_and_rest_add_up \
	'if (core->desc.ops->put_counter)' 'if (false)'
mutant "a move stops the block" event.c hotplug.move_loses_nothing \
	'current == core->mover && in_task()' 'false'
mutant "a block goes back to a CPU that is offline" owner.c hotplug.move_while_suspended \
	'core->best_cpu = best;' ''
mutant "a move never ends" owner.c hotplug.move_while_suspended \
	'core->mover = NULL;' ''
mutant "a shared counter is taken for the first" sched.c count.forty_users_share_an_event \
	$'\t\t\tcounter->number = i;' ''
