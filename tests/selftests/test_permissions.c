// SPDX-License-Identifier: GPL-2.0-only
/* Who may count. */

#include "conformance.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define NOBODY		65534
#define NO_CAPABILITY	(-1)

static void set_paranoid(const char *level)
{
	if (change_setting("/proc/sys/kernel/perf_event_paranoid", level))
		skip("cannot set perf_event_paranoid: %m");
}

static void become_nobody(int capability)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[_LINUX_CAPABILITY_U32S_3] = {};

	if (capability != NO_CAPABILITY) {
		data[CAP_TO_INDEX(capability)].permitted = CAP_TO_MASK(capability);
		data[CAP_TO_INDEX(capability)].effective = CAP_TO_MASK(capability);
	}
	if (prctl(PR_SET_KEEPCAPS, 1) || setuid(NOBODY) || syscall(SYS_capset, &header, data))
		skip("cannot become an ordinary user: %m");
}

static void may_count(int capability)
{
	struct counter c;

	become_nobody(capability);
	c = counter_open(pmu.subject, -1);
	expect_counting(&c, 1);
}

static void may_not_count(int capability)
{
	become_nobody(capability);
	expect_errno(open_attr(event_attr(pmu.subject, ALL_IDS), -1), EACCES, "an ordinary user");
}

TEST(permit_perfmon, ROOT, "At paranoid level 2, CAP_PERFMON is enough")
{
	set_paranoid("2");
	may_count(CAP_PERFMON);
}

TEST(permit_nobody, ROOT, "At level 2, a user without it gets EACCES")
{
	set_paranoid("2");
	may_not_count(NO_CAPABILITY);
}

/* With exclude_kernel, an open gets as far as the driver before perf asks who makes it. */
TEST(permit_no_access, ROOT | MODEL | PEM | FILTER, "Such a user's open touches no register")
{
	struct perf_event_attr attr = event_attr(pmu.subject, DRIP_ID);
	__u64 reads = model_get(pmu.model, MODEL_READS);

	set_paranoid("2");
	become_nobody(NO_CAPABILITY);
	attr.exclude_kernel = 1;
	expect_errno(open_attr(attr, -1), EINVAL, "exclude_kernel");
	expect(model_get(pmu.model, MODEL_READS) == reads, "the driver read the table");
}

/* Level 3 is a distribution's patch. Where it exists, it stops even this. */
static void skip_unless_level_3(int capability)
{
	struct perf_event_attr attr = software_attr();

	become_nobody(capability);
	attr.exclude_kernel = 1;
	if (perf_open(attr, 0, -1, -1) >= 0)
		skip("this kernel has no level 3");
}

TEST(permit_level_3, ROOT, "At Debian's level 3, it takes CAP_SYS_ADMIN")
{
	set_paranoid("3");
	finished(spawn(skip_unless_level_3, NO_CAPABILITY), true);
	finished(spawn(may_not_count, CAP_PERFMON), true);
	may_count(CAP_SYS_ADMIN);
}
