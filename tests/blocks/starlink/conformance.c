// SPDX-License-Identifier: GPL-2.0-only
/* StarLink's overflow bits. */

#include "conformance.h"
#include "model.h"

#define OVERFLOW	0x48
#define IRQ_ENABLE	0x50

TEST_FOR("starlink", starlink_tidy, TIDY, "")
{
	poke(IRQ_ENABLE, 0);
	poke(OVERFLOW, 0);
}

TEST_FOR("starlink", starlink_unused, MODEL | ASSUMED, "An unused counter's overflow is cleared")
{
	struct counter c = counter_open(pmu.subject);

	poke(IRQ_ENABLE, STARLINK_MODEL_OVERFLOWS);
	poke(OVERFLOW, STARLINK_MODEL_OVERFLOWS);
	patiently(peek(OVERFLOW)) {}
	expect(!peek(OVERFLOW), "an overflow bit stays set");
	expect_counting(&c, 1);
}
