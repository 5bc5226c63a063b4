/* SPDX-License-Identifier: GPL-2.0-only */
/* An emulated block, as the glue to QEMU sees it. Times are the guest's, in ns. */
#ifndef BLOCK_H
#define BLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "../../model/control.h"
#include "../../model/pem_model.h"
#include "../../model/starlink_model.h"

struct block {
	uint64_t reg[MODEL_NR_REGS];		/* its control window */
	struct starlink_model starlink;
	struct pem_model pem;
	uint64_t drip_event, drip_partid;
	int64_t traffic_until;
	bool cut_pending;
	int64_t last_access;			/* since the cut became pending, or 0 */
};

uint64_t block_read(struct block *b, int64_t now, uint64_t offset, unsigned int size);
void block_write(struct block *b, int64_t now, uint64_t offset, unsigned int size, uint64_t value);
uint64_t block_control_read(struct block *b, int64_t now, enum model_reg reg);
void block_control_write(struct block *b, int64_t now, enum model_reg reg, uint64_t value);

#endif /* BLOCK_H */
